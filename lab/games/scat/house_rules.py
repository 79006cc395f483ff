"""The questions behind Scat's options."""

from lab.house_rules.question import Answer, Question, amounts, yes_or_no

QUESTIONS = {
    "discard_taken": Question(
        "Cards",
        "May you take the top discard and throw it straight back?",
        yes_or_no(
            "a card taken from the pile may be thrown straight back",
            "a card taken from the pile must be kept that turn",
        ),
    ),
    "empty_stock": Question(
        "Cards",
        "What happens when there are no cards left to draw?",
        {
            "showdown": Answer("A player may call for all hands to be shown", "the pile is never reshuffled"),
            "reshuffle": Answer(
                "The discards are shuffled, and play goes on",
                "the pile is reshuffled when the stock runs out",
            ),
        },
    ),
    "three_of_a_kind": Question(
        "Scoring",
        "What does three of a kind score, such as three sevens?",
        {
            0: Answer("Nothing special", "three of a kind is nothing special"),
            30: Answer("30", "three of a kind scores 30"),
            30.5: Answer("30½, so only 31 beats it", "three of a kind scores 30½"),
        },
    ),
    "min_knock": Question(
        "Knocking",
        "How much must your hand score before you may knock?",
        amounts(range(31), "a knock needs at least {}", "point")
        | {0: Answer("Any hand may knock", "any hand may knock")},
    ),
    "first_turn_knock": Question(
        "Knocking",
        "May you knock on your first turn?",
        yes_or_no("you may knock on your first turn", "nobody may knock on their first turn"),
    ),
    "knocker_needs": Question(
        "Knocking",
        "When does the knocker lose a life?",
        {
            "not_lowest": Answer("Only with the lowest hand", "a knocker need only avoid the lowest hand"),
            "highest": Answer(
                "Whenever anyone has a higher hand", "a knocker loses a life if anyone has a higher hand"
            ),
        },
    ),
    "failed_knock_lives": Question(
        "Knocking",
        "What does the knocker lose if everyone else has a higher hand?",
        amounts((1, 2), "a knocker who is lowest alone loses {}", "life", "lives"),
    ),
    "tied_knocker": Question(
        "Knocking",
        "Does a tie for the lowest hand cost the knocker a life?",
        {
            "loses": Answer(
                "Yes, like the others in the tie", "a tie for lowest costs the knocker a life too"
            ),
            "safe": Answer("No, only the others in the tie", "a tie for lowest spares the knocker"),
        },
    ),
    "lives": Question(
        "The match",
        "How many lives does each player start with?",
        amounts(range(1, 10), "each player starts with {}", "life", "lives"),
    ),
    "county": Question(
        "The match",
        "What happens when you lose your last life?",
        {
            True: Answer(
                "You play on until you lose again (“on the county”)",
                "a player with no lives plays on until the next loss",
            ),
            False: Answer("You are out", "a player with no lives is out"),
        },
    ),
}
