"""The questions behind the options of Four-card and Six-card Golf."""

from lab.house_rules.question import Answer, Question, amounts, yes_or_no
from sim.games.golf.rules import GolfRules

TWO_DECKS_FROM = 5


def _two_decks(rules: GolfRules, players: int) -> str:
    usual = players >= TWO_DECKS_FROM and rules.decks == 1
    return f"A table of {players} usually plays with two decks." * usual


def _minus_cards_can_pair(rules: GolfRules) -> bool:
    *ranks, joker = rules.points
    return rules.pairs != "none" and (min(ranks) < 0 or (joker < 0 and rules.jokers > 1))


QUESTIONS = {
    "decks": Question(
        "Cards",
        "How many decks do you play with?",
        amounts((1, 2), "you play with {}", "deck"),
        advice=_two_decks,
    ),
    "jokers": Question(
        "Cards",
        "How many jokers are shuffled in?",
        amounts(range(5), "you play with {}", "joker") | {0: Answer("None", "there are no jokers")},
    ),
    "opening_flips": Question(
        "Cards",
        "How many cards does each player turn up before play?",
        amounts(range(4), "each player starts with {} face up", "card")
        | {0: Answer("None", "all cards start face down")},
    ),
    "toss_taken": Question(
        "Cards",
        "May you take the top discard and throw it straight back?",
        yes_or_no(
            "a card taken from the pile may be thrown straight back",
            "a card taken from the pile must be kept",
        ),
    ),
    "flip_after_toss": Question(
        "Cards",
        "If you throw away the card you drew, do you then turn up one of your own?",
        yes_or_no(
            "after throwing away a drawn card you turn one up", "throwing away a drawn card turns none up"
        ),
    ),
    "flip_optional": Question(
        "Cards",
        "After throwing a drawn card away, may you choose not to turn one up?",
        yes_or_no("turning one up after a throw is optional", "turning one up after a throw is compulsory"),
        applies=lambda rules: rules.flip_after_toss,
    ),
    "flip_as_turn": Question(
        "Cards",
        "May you turn up a card instead of drawing?",
        yes_or_no("you may turn up a card instead of drawing", "every turn starts with a draw"),
    ),
    "pairs": Question(
        "Scoring",
        "Where must two matching cards lie to make a pair, which scores 0?",
        {
            "anywhere": Answer("Anywhere, even corner to corner", "matching cards pair anywhere"),
            "rows_and_columns": Answer(
                "Side by side, or one above the other", "matching cards pair in rows and columns"
            ),
            "columns": Answer("One above the other", "matching cards pair only in a column"),
            "none": Answer("Nowhere: every card counts", "matching cards never pair"),
        },
    ),
    "pair_once": Question(
        "Scoring",
        "What do three matching cards score?",
        {
            False: Answer("All three score 0", "three matching cards all score 0"),
            True: Answer("Two make a pair, and the third counts", "the third of three matching cards counts"),
        },
        applies=lambda rules: rules.pairs in ("anywhere", "rows_and_columns"),
    ),
    "negative_pairs": Question(
        "Scoring",
        "What does a pair of cards with minus points score?",
        {
            "zero": Answer("0, like any pair", "a pair of minus cards scores 0"),
            "kept": Answer("They keep their minus points", "a pair of minus cards keeps its points"),
        },
        applies=_minus_cards_can_pair,
    ),
    "four_alike": Question(
        "Scoring",
        "What do four matching cards that fill two columns score together?",
        {"off": Answer("Nothing special", "four matching cards are nothing special")}
        | amounts(range(0, -31, -1), "four matching cards in two columns score {}", "point"),
    ),
    "points": Question("Scoring", "How many points is each card?", {}),
    "last_turn": Question(
        "Knocking",
        "When someone goes out, with all their cards face up, do the others get one last turn?",
        yes_or_no("the others get a last turn after someone goes out", "going out ends the round at once"),
    ),
    "failed_knock": Question(
        "Knocking",
        "If you end the round and someone else has fewer points, what happens to your score?",
        {
            "add": Answer("It stands", "a player who ends the round and is beaten keeps their score"),
            "double": Answer(
                "It is doubled, if above 0", "a player who ends the round and is beaten scores double"
            ),
            "worst": Answer(
                "It becomes the highest at the table",
                "a player who ends the round and is beaten takes the highest score at the table",
            ),
        },
    ),
    "failed_knock_points": Question(
        "Knocking",
        "How many penalty points are added if you end the round and are beaten?",
        amounts(range(26), "ending the round and being beaten costs {} extra", "point")
        | {0: Answer("No penalty", "ending the round and being beaten costs no extra points")},
    ),
    "rounds": Question(
        "The match", "How many rounds make a match?", amounts(range(1, 19), "a match is {}", "round")
    ),
}
