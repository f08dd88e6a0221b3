project:
  type: website

format:
  html:
    theme: default
    html-math-method: mathml
    css: styles.css
    toc: true
    tbl-colwidths: false
    code-overflow: wrap
    grid: {body-width: 960px, margin-width: 200px}

website:
  search: true
  page-navigation: true
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - index.ipynb
      - section: The idea
        contents: [guide/00_forgetting.ipynb, guide/01_ensembles.ipynb]
      - section: The Neural Tangent Ensemble
        contents:
          - ensemble/00_experts.ipynb
          - ensemble/01_update.ipynb
          - ensemble/05_laziness.ipynb
          - ensemble/03_evidence.ipynb
          - ensemble/04_two_signed.ipynb
      - section: FROMP
        contents:
          - fromp/00_kernel.ipynb
          - fromp/01_gp.ipynb
          - fromp/02_memory.ipynb
          - fromp/03_regulariser.ipynb
          - fromp/05_kfr.ipynb
      - section: Reproductions
        contents: papers/*.ipynb
      - guide/02_choosing.ipynb
      - section: Tutorials
        contents: tutorials/*.ipynb
      - section: Reference
        contents: reference/*.ipynb
      - section: Data, runs and the command
        contents: lab/*.ipynb
      - section: How it is fast
        contents: tangent/*.ipynb
      - section: Foundations
        contents:
          - auto: core/*.ipynb
          - ensemble/02_posterior.ipynb
          - ensemble/06_workers.ipynb
          - fromp/04_rehearse.ipynb
      - guide/03_contributing.ipynb

metadata-files: [nbdev.yml]
