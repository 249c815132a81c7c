#!/usr/bin/env bash
# One night's parse: nightly.sh SOURCE LAKE [FLAGS], with tdg_spark's environment on PATH.
# It exits as the job does: see docs/scheduling.md.
set -euo pipefail
clone=$(dirname "$0")/../..
exec spark-submit --properties-file "$clone/conf/local.conf" "$clone/jobs/parse.py" \
  --notes "$1" --lake "$2" --max-reject-share 0.05 --wait-minutes 30 "${@:3}"
