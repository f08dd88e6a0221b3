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
          - guide/02_choosing.ipynb
          - guide/01_comparing.ipynb
          - guide/06_new_classes.ipynb
          - guide/05_language.ipynb
          - guide/04_own_method.ipynb
      - section: Reference
        href: reference/04_api.ipynb
        contents:
          - auto: reference/api/*.qmd
          - reference/13_command.ipynb
          - reference/01_costs.ipynb
          - reference/02_limits.ipynb
          - reference/03_formats.ipynb
      - section: Results
        contents:
          - auto: papers/*.ipynb
          - reference/05_papers.ipynb
      - section: The machinery
        contents:
          - section: The Neural Tangent Ensemble
            contents:
              - ensemble/00_experts.ipynb
              - ensemble/01_update.ipynb
              - ensemble/18_rate.ipynb
              - ensemble/05_laziness.ipynb
              - ensemble/03_evidence.ipynb
              - ensemble/04_two_signed.ipynb
          - section: FROMP
            contents:
              - fromp/00_kernel.ipynb
              - fromp/01_gp.ipynb
              - fromp/02_exact.ipynb
              - fromp/04_weights.ipynb
              - memory/00_choosing.ipynb
              - fromp/03_regulariser.ipynb
          - section: A classifier on a backbone
            contents: [ensemble/15_classifier.ipynb, ensemble/10_ridge.ipynb, ensemble/19_scores.ipynb]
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
              - ensemble/07_series.ipynb
              - ensemble/17_sums.ipynb
              - auto: compiled/*.ipynb
          - section: Foundations
            contents:
              - auto: core/*.ipynb
              - ensemble/02_posterior.ipynb
              - ensemble/06_workers.ipynb
              - ensemble/08_shared.ipynb
              - ensemble/09_keeper.ipynb
              - ensemble/11_labels.ipynb
              - ensemble/12_tally.ipynb
              - ensemble/13_learned.ipynb
              - ensemble/14_exports.ipynb
              - ensemble/18_old_classifiers.ipynb
              - ensemble/16_growth.ipynb
              - memory/01_keeping.ipynb
              - memory/02_rehearsal.ipynb
              - memory/03_tokens.ipynb
              - memory/04_columns.ipynb
              - memory/05_new_classes.ipynb
          - section: Tests across the library
            contents:
              - reference/00_models.ipynb
              - reference/06_likelihoods.ipynb
              - reference/07_combinations.ipynb
              - reference/08_many_outputs.ipynb
              - reference/09_tokens.ipynb
              - reference/14_texts.ipynb
              - reference/10_trainers.ipynb
              - reference/11_classifier.ipynb
              - reference/15_backbones.ipynb
              - reference/12_growth.ipynb
          - guide/03_contributing.ipynb

metadata-files: [nbdev.yml]
