"""What a browser is shown. Every card that goes to one passes through `board`."""
