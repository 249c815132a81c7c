#!/usr/bin/env bash
# Train recipes of conf/recipes on tdg-news, in turn, and score the last on dev and on test.
#
#   benchmarks/news_model.sh TDG_NEWS onepass-news-fast
#
# Each goes to models/RECIPE, where later recipes look for their teachers and members. The same
# command resumes, and keeps the models that are there.
set -euo pipefail
shopt -s nullglob
corpus=${1:?Give the folder of tdg-news, and then the recipes.}
: "${2:?Give a recipe, such as onepass-news-fast.}"
lake=(--lake build/news-lake --name news)

exists() { compgen -G "$1" >/dev/null; }

is_trained() {
  ! exists "$1/checkpoint.*" && { exists "$1/model.json" || exists "$1/seed-*/model.json"; }
}

tdg convert --corpus "$corpus" --format tdg "${lake[@]}"
for recipe in "${@:2}"; do
  model=models/$recipe
  if is_trained "$model"; then
    echo "Keeping $model: delete it to train it again."
  else
    tdg train "${lake[@]}" --recipe "conf/recipes/$recipe.yaml" --output "$model" --dev-documents 0
  fi
done

seeds=("$model"/seed-*)
for split in dev test; do
  echo "On $split:"
  python benchmarks/news_accuracy.py "$corpus/$split.txt" "${seeds[@]:-$model}"
done
