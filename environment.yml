# The same pinned packages as ./reproduce installs. Snakemake is not on conda-forge, so all come
# through pip:  micromamba create -f environment.yml && micromamba run -n threadlab threadlab reproduce
name: threadlab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - -r requirements.txt
      - -e .
