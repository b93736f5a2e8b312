def print_table(headings: list[str], rows: list[list[str]]) -> None:
    """As Markdown, ready for the docs."""
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(row), "|")
