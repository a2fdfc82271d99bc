"""The headline ratios as an SVG bar chart."""

from html import escape

WIDTH = 640
LABEL_WIDTH = 150
BAR_ROOM = 400
ROW_HEIGHT = 44
BAR_HEIGHT = 16


def draw(ratios: dict[str, float]) -> str:
    """One pair of bars for each label: the PHP baseline, which is 1, and Slipway."""
    unit = BAR_ROOM / max(1, *ratios.values())
    shapes = []
    for index, (label, ratio) in enumerate(ratios.items()):
        top = 12 + index * ROW_HEIGHT
        shapes.append(f'<text x="12" y="{top + BAR_HEIGHT + 4}">{escape(label)}</text>')
        bars = [(ratio, "#1f6f5c", f"Slipway {ratio:.2f}"), (1, "#b4bcc4", "PHP 1")]
        for y, (value, colour, words) in zip((top, top + BAR_HEIGHT), bars, strict=True):
            length = round(value * unit)
            shapes.append(
                f'<rect x="{LABEL_WIDTH}" y="{y}" width="{length}" height="{BAR_HEIGHT - 2}"'
                f' fill="{colour}"/>'
                f'<text x="{LABEL_WIDTH + length + 6}" y="{y + 12}">{words}</text>'
            )
    height = 12 + len(ratios) * ROW_HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"'
        ' font-family="sans-serif" font-size="13" fill="#1c2329">\n'
        "<title>Requests a second, as a multiple of the PHP baseline</title>\n"
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
