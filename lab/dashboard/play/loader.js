// Starts the card table and passes Streamlit's data on to it.
// Streamlit sends this file with every message, so it stays small; the table's own files come once, as data.

const IMPORT = /from "\.\/([\w-]+\.js)"/g;
const hosts = new WeakMap();

function importTable(files) {
  const addresses = new Map();
  const address = (name) => {
    if (!addresses.has(name)) {
      const source = files[name].replace(IMPORT, (_, other) => `from "${address(other)}"`);
      const blob = new Blob([source, `\n//# sourceURL=table/${name}`], { type: "text/javascript" });
      addresses.set(name, URL.createObjectURL(blob));
    }
    return addresses.get(name);
  };
  return import(address("main.js"));
}

function offerRetry(host, error) {
  console.error(error);
  host.table?.close();
  host.table = null;
  const message = document.createElement("p");
  message.setAttribute("role", "alert");
  message.textContent = "The table did not load. Your game is saved.";
  const retry = document.createElement("button");
  retry.textContent = "Retry";
  retry.style.cssText = "font: inherit; padding: .5em 1.5em";
  retry.onclick = () => {
    host.root.replaceChildren();
    host.started = false;
    askForFiles(host);
  };
  host.root.replaceChildren(message, retry);
}

function askForFiles(host) {
  host.component.setStateValue("outbox", { reload: Date.now() });
}

async function start(host, files) {
  host.started = true;
  try {
    const { openTable } = await importTable(files);
    if (host.closed) return;
    const style = document.createElement("style");
    style.textContent = Object.keys(files)
      .filter((name) => name.endsWith(".css"))
      .map((name) => files[name])
      .join("\n");
    host.root.replaceChildren(style);
    host.table = openTable(host.root, {
      send: (message) => host.component.setStateValue("outbox", message),
      fail: (error) => offerRetry(host, error),
    });
  } catch (error) {
    offerRetry(host, error);
  }
}

export default function (component) {
  const { parentElement, data } = component;
  if (!hosts.has(parentElement)) {
    hosts.set(parentElement, { root: parentElement.appendChild(document.createElement("div")) });
  }
  const host = hosts.get(parentElement);
  host.component = component;
  if (host.table) host.table.receive(data.reply);
  else if (!host.started && data.files) start(host, data.files);
  else if (!host.started) askForFiles(host);
  return () => {
    host.closed = true;
    host.table?.close();
    host.root.remove();
    hosts.delete(parentElement);
  };
}
