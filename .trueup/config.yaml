version: 1

ignore:
  - tests/data/
  - tests/formats/

check:
  indirect: warn

facts:
  paths: [src]
