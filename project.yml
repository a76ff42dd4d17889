title: spacy_xling
description: A dependency parser for a language with no treebank, from its tagged text to a wheel.

vars:
  # Override as in: python -m spacy project run all . --vars.lang mt
  lang: "ga"
  corpus: "assets/downloads/${vars.lang}/text"
  gold: "assets/downloads/${vars.lang}/test"
  tag_map: "assets/universal.map"
  # Whether the teacher also reads a pretrained encoder. It needs the extra `encoder`.
  encoder: false
  # More options for convert, build and package, as in "--columns 2,4", "--trees my-trees" and
  # "--version 1.0".
  reading: ""
  building: ""
  packaging: ""
  # For the workflow `transfer`.
  config: "configs/paper.cfg"
  select: "all"
  training: ""
  # For the command `wheels`.
  langs: "ga mt cy wo"

directories: ["assets", "corpus", "training", "metrics", "packages"]

workflows:
  demo: [demo-convert, demo-vectors, demo-build, demo-evaluate, demo-package]
  all: [fetch, convert, vectors, build, evaluate, package]
  transfer: [fetch, fetch-sources, convert, train, build-trained, evaluate, package]
  base: [fetch-sources, train-base, train-stand-in, train-teacher, bundle]
  encoder: [fetch-sources, train-encoder, bundle-encoder]
  paper: [paper-tables]
  benchmark: [accuracy, learning-curve, corrections, raw-text, fieldwork, speed]

# A step that takes the user's paths or options runs through scripts/step.py, which says why.
commands:
  - name: fetch
    help: Download the language's treebank, unless vars.corpus is your own
    script:
      - 'python scripts/step.py fetch ${vars.lang} --only-for "${vars.corpus}"'
    outputs: ["assets/downloads/${vars.lang}"]

  - name: convert
    help: Write the corpus as CoNLL-U, without the sentences of the test file
    script:
      - 'python scripts/step.py --watch convert "${vars.corpus}" --tag-map "${vars.tag_map}" ${vars.reading} --exclude "${vars.gold}" --output corpus/${vars.lang}.conllu'
    deps: ["${vars.corpus}"]
    outputs: ["corpus/${vars.lang}.conllu"]
    no_skip: true

  - name: vectors
    help: Compute the language's vectors
    script:
      - "python -m spacy xling vectors corpus/${vars.lang}.conllu --output training/${vars.lang}.vectors"
    deps: ["corpus/${vars.lang}.conllu"]
    outputs: ["training/${vars.lang}.vectors"]

  - name: build
    help: Learn a tokenizer, a sentence splitter and a tagger, and adapt the parser
    script:
      - 'python scripts/step.py --watch build corpus/${vars.lang}.conllu --lang ${vars.lang} --vectors training/${vars.lang}.vectors --origin "${vars.corpus}" --encoder=${vars.encoder} ${vars.building} --output training/${vars.lang}'
    deps: ["corpus/${vars.lang}.conllu", "training/${vars.lang}.vectors"]
    outputs: ["training/${vars.lang}"]
    no_skip: true

  - name: evaluate
    help: Score the pipeline on vars.gold, if that has trees, from gold tags and from raw text
    script:
      - 'python scripts/step.py evaluate "${vars.gold}" --optional --model training/${vars.lang} --output metrics/${vars.lang}.json'
      - 'python scripts/step.py evaluate "${vars.gold}" --optional --raw --model training/${vars.lang} --output metrics/${vars.lang}-raw.json'
    deps: ["${vars.gold}", "training/${vars.lang}"]
    outputs: ["metrics/${vars.lang}.json", "metrics/${vars.lang}-raw.json"]

  - name: package
    help: Make the wheel, with its scores, credits and licence, and spacy_xling's own beside it
    script:
      - "python scripts/step.py package training/${vars.lang} packages ${vars.packaging} --scores metrics/${vars.lang}.json --scores metrics/${vars.lang}-raw.json"
    deps: ["training/${vars.lang}", "metrics/${vars.lang}.json", "metrics/${vars.lang}-raw.json"]
    outputs: ["packages"]

  - name: wheels
    help: Run the workflow `all` for each of vars.langs
    script:
      - "python scripts/wheels.py ${vars.langs}"
    deps: ["scripts/wheels.py"]
    outputs: ["packages"]
    no_skip: true

  - name: demo-convert
    help: Write the bundled sample as CoNLL-U
    script:
      - "python -m spacy xling convert assets/demo-text.txt --output corpus/demo.conllu"
    deps: ["assets/demo-text.txt"]
    outputs: ["corpus/demo.conllu"]

  - name: demo-vectors
    help: Compute the sample's vectors
    script:
      - "python -m spacy xling vectors corpus/demo.conllu --output training/demo.vectors"
    deps: ["corpus/demo.conllu"]
    outputs: ["training/demo.vectors"]

  - name: demo-build
    help: Build a pipeline from the sample
    script:
      - 'python scripts/step.py build corpus/demo.conllu --lang ga --name demo --vectors training/demo.vectors --credit "The model-labelled Irish sample of spacy_xling" --licence MIT --output training/demo'
    deps: ["corpus/demo.conllu", "training/demo.vectors", "spacy_xling/data/parser.bin"]
    outputs: ["training/demo"]

  - name: demo-evaluate
    help: Score it on ten model-labelled trees
    script:
      - "python -m spacy xling evaluate assets/demo-trees.conllu --model training/demo --output metrics/demo.json"
    deps: ["assets/demo-trees.conllu", "training/demo"]
    outputs: ["metrics/demo.json"]

  - name: demo-package
    help: Make the wheel xx_xling_demo
    script:
      - "python -m spacy xling package training/demo packages --scores metrics/demo.json"
    deps: ["training/demo", "metrics/demo.json"]
    outputs: ["packages"]

  - name: fetch-sources
    help: Download the 100 source treebanks
    script:
      - "python -m spacy xling fetch source"
    outputs: ["assets/downloads/source"]

  - name: train
    help: Train a parser by vars.config, on the sources that vars.select names
    script:
      - 'python scripts/step.py train assets/downloads/source --config "${vars.config}" --select ${vars.select} --target corpus/${vars.lang}.conllu --lang ${vars.lang} ${vars.training} --output training/${vars.lang}-parser'
    deps: ["assets/downloads/source", "${vars.config}", "corpus/${vars.lang}.conllu"]
    outputs: ["training/${vars.lang}-parser"]

  - name: build-trained
    help: Build the pipeline around that parser, as it is
    script:
      - 'python scripts/step.py --watch build corpus/${vars.lang}.conllu --lang ${vars.lang} --parser training/${vars.lang}-parser --no-adapt --origin "${vars.corpus}" ${vars.building} --output training/${vars.lang}'
    deps: ["corpus/${vars.lang}.conllu", "training/${vars.lang}-parser"]
    outputs: ["training/${vars.lang}"]
    no_skip: true

  - name: train-base
    help: Train the bundled parser
    script:
      - "python -m spacy xling train assets/downloads/source --config configs/base.cfg --output training/base"
    deps: ["assets/downloads/source", "configs/base.cfg"]
    outputs: ["training/base"]

  - name: train-stand-in
    help: Train the parser that works until there are vectors
    script:
      - "python -m spacy xling train assets/downloads/source --config configs/stand_in.cfg --output training/stand-in"
    deps: ["assets/downloads/source", "configs/stand_in.cfg"]
    outputs: ["training/stand-in"]

  - name: train-teacher
    help: Train the ensemble that teaches the bundled parser each new language
    script:
      - "python -m spacy xling train assets/downloads/source --config configs/teacher.cfg --output training/teacher"
    deps: ["assets/downloads/source", "configs/teacher.cfg"]
    outputs: ["training/teacher"]

  - name: bundle
    help: Put those parsers, their credits and the sources' n-gram counts into the package
    script:
      - "python scripts/bundle.py base training assets/downloads/source spacy_xling/data"
    deps: ["training/base", "training/stand-in", "training/teacher", "assets/downloads/source"]
    outputs:
      - "spacy_xling/data/parser.bin"
      - "spacy_xling/data/teacher.bin"
      - "spacy_xling/data/sources.bin"
      - "spacy_xling/data/LICENSES_SOURCES"

  - name: train-encoder
    help: Train the teacher and the tagger that read the encoder (needs the extra `encoder`)
    script:
      - "python -m spacy xling train assets/downloads/source --config configs/encoder.cfg --output training/encoder"
    deps: ["assets/downloads/source", "configs/encoder.cfg"]
    outputs: ["training/encoder"]

  - name: bundle-encoder
    help: Put those two into the package
    script:
      - "python scripts/bundle.py encoder training spacy_xling/data"
    deps: ["training/encoder"]
    outputs: ["spacy_xling/data/interpreter.bin"]

  - name: paper-tables
    help: Rerun the paper's experiments, going on from any that are finished
    script:
      - "python -m benchmarks.paper"
    deps: ["benchmarks/paper.py", "configs/paper.cfg", "configs/direct.cfg", "configs/outside.cfg"]
    outputs: ["metrics/paper.json", "metrics/paper.md", "metrics/paper-table4.png"]

  - name: accuracy
    help: Train the peers, and score them and the bundled parser on the 23 targets
    script:
      - "python -m benchmarks.accuracy"
    deps: ["benchmarks/accuracy.py", "spacy_xling/data/parser.bin"]
    outputs: ["metrics/accuracy.json", "metrics/accuracy.md", "metrics/accuracy.png"]

  - name: learning-curve
    help: Score the bundled parser with more and more tagged text
    script:
      - "python -m benchmarks.learning_curve"
    deps: ["benchmarks/learning_curve.py", "spacy_xling/data/parser.bin"]
    outputs: ["metrics/learning-curve.json", "metrics/learning-curve.md"]

  - name: encoder-accuracy
    help: Score parsing and tagging with the encoder (needs the extra `encoder`)
    script:
      - "python -m benchmarks.encoder"
    deps: ["benchmarks/encoder.py", "spacy_xling/data/interpreter.bin"]
    outputs: ["metrics/encoder.json", "metrics/encoder.md"]

  - name: ablation
    help: Leave out each part of the recipe, with source families held out in turn
    script:
      - "python -m benchmarks.ablation"
    deps: ["benchmarks/ablation.py", "configs/base.cfg"]
    outputs: ["metrics/ablation.json", "metrics/ablation.md"]

  - name: corrections
    help: Measure the learning curve, confidence and suggestions
    script:
      - "python -m benchmarks.corrections"
    deps: ["benchmarks/corrections.py", "spacy_xling/data/parser.bin"]
    outputs: ["metrics/corrections.json", "metrics/corrections.md"]

  - name: raw-text
    help: Score pipelines on raw text beside UDPipe, and time them
    script:
      - "python -m benchmarks.raw_text"
    deps: ["benchmarks/raw_text.py", "spacy_xling/data/parser.bin"]
    outputs: ["metrics/raw-text.json", "metrics/raw-text.md", "metrics/raw-speed.json", "metrics/raw-speed.md"]

  - name: fieldwork
    help: Measure guessed tags, features from glosses, and the readers of linguists' files
    script:
      - "python -m benchmarks.fieldwork"
    deps: ["benchmarks/fieldwork.py", "spacy_xling/data/parser.bin"]
    outputs: ["metrics/fieldwork.json", "metrics/fieldwork.md"]

  - name: speed
    help: Time each interface beside the peers
    script:
      - "python -m benchmarks.speed"
    deps: ["benchmarks/speed.py", "spacy_xling/data/parser.bin"]
    outputs: ["metrics/speed.json", "metrics/speed.md"]
