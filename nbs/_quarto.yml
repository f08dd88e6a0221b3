project:
  type: website
  resources: [maths.otf]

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
      - guide/00_install.ipynb
      - section: Course
        contents: course/*.ipynb
      - section: Tutorials
        contents: tutorials/*.ipynb
      - section: Recipes
        contents:
          - guide/01_choosing.ipynb
          - guide/02_comparing.ipynb
          - guide/07_streams.ipynb
          - guide/08_long_runs.ipynb
          - guide/03_new_classes.ipynb
          - guide/04_language.ipynb
          - guide/05_own_method.ipynb
      - section: Reference
        href: reference/00_api.ipynb
        contents:
          - auto: reference/api/*.qmd
          - reference/01_command.ipynb
          - reference/02_costs.ipynb
          - reference/03_limits.ipynb
          - reference/04_formats.ipynb
      - section: Results
        contents: results/*.ipynb
      - section: The machinery
        contents:
          - section: The Neural Tangent Ensemble
            contents: ensemble/*.ipynb
          - section: FROMP
            contents: fromp/*.ipynb
          - section: The memory
            contents: memory/*.ipynb
          - section: Curvature
            contents: curvature/*.ipynb
          - section: KFR and the baselines
            contents: methods/*.ipynb
          - section: Protect, repair and merge
            contents: knowledge/*.ipynb
          - section: The classifier
            contents: classifier/*.ipynb
          - section: Backbones
            contents: backbones/*.ipynb
          - section: Learners
            contents: learners/*.ipynb
          - section: Likelihoods
            contents: likelihoods/*.ipynb
          - section: Per-example gradients
            contents: tangent/*.ipynb
          - section: Compiled kernels
            contents: compiled/*.ipynb
          - section: Data
            contents: data/*.ipynb
          - section: Inputs
            contents: inputs/*.ipynb
          - section: Runs
            contents: training/*.ipynb
          - section: Experiments
            contents: experiments/*.ipynb
          - section: The papers' protocols
            contents: papers/*.ipynb
          - section: The command
            contents: cli/*.ipynb
          - section: Foundations
            contents: core/*.ipynb
          - section: Tests across the library
            contents: checks/*.ipynb
          - guide/06_contributing.ipynb

metadata-files: [nbdev.yml]
