#!/usr/bin/env bash
# Spark's discovery script for NVIDIA GPUs: those in CUDA_VISIBLE_DEVICES, or else all of them.
set -euo pipefail
gpus=${CUDA_VISIBLE_DEVICES-$(nvidia-smi --query-gpu=index --format=csv,noheader)}
addresses=$(echo "$gpus" | tr -s ', ' '\n' | sed '/^$/d; s/.*/"&"/' | paste -sd, -)
echo "{\"name\": \"gpu\", \"addresses\": [$addresses]}"
