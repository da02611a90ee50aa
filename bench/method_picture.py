"""Draws docs/methods.jpg: every method on the sample photograph.

usage: method_picture.py FELZEN
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

DOCS = Path(__file__).resolve().parents[1] / "docs"
WIDTH, HEIGHT, CAPTION, COLUMNS = 480, 270, 24, 3
RECIPES = [
    "--method fh",
    "--method fh-knn",
    "--method fh-channels",
    "--method slic --segments 200",
    "--method ncut",
    "--method ants",
    "--method fcm",
    "--method nlfcm",
    "--method ers --segments 200",
    "--method fcm --merge distance",
    "--merge-to 12",
    "--preset objects",
]


def main(felzen: str) -> None:
    rows = -(-len(RECIPES) // COLUMNS)
    sheet = Image.new("RGB", (COLUMNS * WIDTH, rows * (HEIGHT + CAPTION)), "white")
    with tempfile.TemporaryDirectory() as scratch:
        photo, preview = Path(scratch, "photo.png"), Path(scratch, "preview.png")
        Image.open(DOCS / "sample.jpg").resize((WIDTH, HEIGHT)).save(photo)
        for index, recipe in enumerate(RECIPES):
            command = [felzen, "segment", str(photo), "--preview", str(preview), *recipe.split()]
            subprocess.run(command, check=True)
            left, top = index % COLUMNS * WIDTH, index // COLUMNS * (HEIGHT + CAPTION)
            ImageDraw.Draw(sheet).text((left + 4, top + 3), recipe, "black", font_size=16)
            sheet.paste(Image.open(preview), (left, top + CAPTION))
    sheet.save(DOCS / "methods.jpg", quality=72, subsampling=0, optimize=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
