project:
  type: website
  resources: [maths.otf]

format:
  html:
    theme: default
    html-math-method: mathml
    css: styles.css
    include-after-body:
      text: |
        <script>
          // A search for a public name puts its entry first.
          {
            const search = Fuse.prototype.search;
            Fuse.prototype.search = function (query, { limit = Infinity } = {}) {
              const name = query.trim().replace(/^nl\./, "");
              const entry = `reference/api/${name}.html`.toLowerCase();
              const rank = ({ item }) => (item.href.toLowerCase() == entry ? 0 : 1);
              return search.call(this, name).sort((a, b) => rank(a) - rank(b)).slice(0, limit);
            };
          }
        </script>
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
        contents:
          - auto: papers/*.ipynb
          - results/07_papers.ipynb
      - section: The machinery
        contents:
          - section: The Neural Tangent Ensemble
            contents:
              - ensemble/00_experts.ipynb
              - ensemble/01_update.ipynb
              - ensemble/02_rate.ipynb
              - ensemble/05_laziness.ipynb
              - ensemble/03_evidence.ipynb
              - ensemble/04_two_signed.ipynb
          - section: FROMP
            contents:
              - fromp/00_kernel.ipynb
              - fromp/01_gp.ipynb
              - fromp/02_exact.ipynb
              - fromp/03_weights.ipynb
              - memory/00_choosing.ipynb
              - fromp/04_regulariser.ipynb
          - section: A classifier on a backbone
            contents: [classifier/00_classifier.ipynb, classifier/01_ridge.ipynb, classifier/02_scores.ipynb]
          - section: Other methods
            contents: methods/*.ipynb
          - section: Data
            contents: data/*.ipynb
          - section: Runs
            contents: training/*.ipynb
          - section: Experiments and the command
            contents: lab/*.ipynb
          - section: How it is fast
            contents:
              - auto: tangent/*.ipynb
              - ensemble/11_series.ipynb
              - ensemble/12_sums.ipynb
              - auto: compiled/*.ipynb
          - section: Foundations
            contents:
              - auto: core/*.ipynb
              - ensemble/06_posterior.ipynb
              - ensemble/10_workers.ipynb
              - ensemble/08_shared.ipynb
              - ensemble/07_keeper.ipynb
              - classifier/03_labels.ipynb
              - classifier/04_tally.ipynb
              - classifier/05_learned.ipynb
              - classifier/06_exports.ipynb
              - classifier/07_old_classifiers.ipynb
              - ensemble/09_growth.ipynb
              - memory/01_keeping.ipynb
              - memory/02_rehearsal.ipynb
              - memory/03_tokens.ipynb
              - memory/04_columns.ipynb
              - memory/05_new_classes.ipynb
          - section: Tests across the library
            contents:
              - checks/00_models.ipynb
              - checks/01_likelihoods.ipynb
              - checks/02_combinations.ipynb
              - checks/03_many_outputs.ipynb
              - checks/04_tokens.ipynb
              - checks/05_texts.ipynb
              - checks/06_trainers.ipynb
              - checks/08_classifier.ipynb
              - checks/09_backbones.ipynb
              - checks/07_growth.ipynb
          - guide/06_contributing.ipynb

metadata-files: [nbdev.yml]
