"""Remake the encoder. Stop it at any time: the same command carries on.

python -m recipes.encoder CORPUS RATINGS WORK_DIR

It uses one core. With two, start it with `--only teacher` and `--only pupil` side by side first.
"""

import argparse
import shutil
from pathlib import Path

import torch

from recipes.encoder.calibration import calibrate
from recipes.encoder.graph import write_adapter, write_backbone
from recipes.encoder.lessons import School
from recipes.encoder.words import write_words
from selpref.encoder.weights import FOLDER


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "ratings", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", choices=["teacher", "pupil"], help="get one's answers, and stop")
    parser.add_argument(
        "--backbone", action="store_true", help="write it too, which outdates all other adapters"
    )
    options = parser.parse_args()
    torch.set_num_threads(1)
    school = School(options.corpus, options.ratings, options.work)
    if options.only:
        school.answers(options.only)
        return
    if options.backbone:
        write_backbone(school.student, FOLDER)
        shutil.copyfile(school.vocabulary, FOLDER / "vocabulary.json")
    write_adapter(school.student, FOLDER / "ratings.parquet")
    write_words(FOLDER / "words.parquet")
    calibrate(options.ratings)


if __name__ == "__main__":
    main()
