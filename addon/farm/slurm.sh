#!/usr/bin/env bash
# Renders with Kiln as a Slurm job array; see docs/farms.md. It submits itself for each step.
set -euo pipefail

usage() {
  cat >&2 <<'END'
Usage: slurm.sh frames  SHOT.blend FIRST LAST  OUTPUT     [sbatch options]
       slurm.sh denoise SHOT.blend FIRST LAST  FOLDER     [sbatch options]
       slurm.sh samples SHOT.blend FRAME PARTS OUTPUT.exr [sbatch options]
BLENDER is the program (blender). FRAMES_PER_TASK is the length of each task (10).
DENOISER_LIBRARY is the folder of Open Image Denoise (Blender's lib).
END
  exit 2
}

fail() {
  echo "slurm.sh: $1" >&2
  exit 2
}

# Prints it in decimal, also after a leading zero.
number() {
  [[ $1 =~ ^\ *([0-9]{1,7})\ *$ ]] || fail "$2 is \"$1\", but must be a whole number"
  echo $((10#${BASH_REMATCH[1]}))
}

submit() {
  local job
  job=$(sbatch --parsable --job-name=kiln "$@") || exit
  echo "${job%%;*}"
}

submit_frames() {
  local first last length tasks
  first=$(number "$1" FIRST)
  last=$(number "$2" LAST)
  length=$(number "${FRAMES_PER_TASK:-10}" FRAMES_PER_TASK)
  ((first <= last)) || fail "the first frame, $first, comes after the last"
  ((length > 0)) || fail "FRAMES_PER_TASK must be at least 1"
  tasks=$(((last - first) / length + 1))
  submit --array="0-$((tasks - 1))" "${options[@]}" \
    "$here/slurm.sh" run-frames "$shot" "$first" "$last" "$length" "$output" "${@:3}"
}

# The last job runs even if some frames failed, and names them.
submit_denoise() {
  local folder=$output array library
  library=${DENOISER_LIBRARY:-$(dirname -- "$(realpath -- "$BLENDER")")/lib}
  array=$(output=$folder/noisy/#### submit_frames "$1" "$2" \
    --python-exit-code 1 -P "$here/save_for_denoising.py")
  submit --dependency="afterany:$array" "${options[@]}" \
    "$here/slurm.sh" run-denoise "$folder" "$1" "$2" "$(realpath -m -- "$library")" "$here"
}

submit_samples() {
  local frame parts folder array
  frame=$(number "$1" FRAME)
  parts=$(number "$2" PARTS)
  ((parts > 0)) || fail "PARTS must be at least 1"
  [[ ${output,,} == *.exr ]] || fail "$output must end in .exr"
  mkdir -p -- "$(dirname -- "$output")"
  folder=$(mktemp -d -- "$output.parts-XXXX")
  array=$(submit --array="1-$parts" "${options[@]}" \
    "$here/slurm.sh" run-part "$shot" "$frame" "$parts" "$folder" "$here")
  submit --dependency="afterok:$array" --kill-on-invalid-dep=yes "${options[@]}" \
    "$here/slurm.sh" run-merge "$folder" "$output" "$here"
}

run_frames() {
  local shot=$1 first=$(($2 + SLURM_ARRAY_TASK_ID * $4)) output=$5
  local last=$((first + $4 - 1 < $3 ? first + $4 - 1 : $3))
  exec "$BLENDER" -b "$shot" -E KILN "${@:6}" -o "$output" -s "$first" -e "$last" -j 1 -a
}

run_denoise() {
  exec "$5/../bin/kiln" denoise "$1/noisy" -o "$1" --start "$2" --end "$3" --library "$4"
}

run_part() {
  export KILN_SAMPLE_PART="$SLURM_ARRAY_TASK_ID/$3"
  cd -- "$4"
  exec "$BLENDER" -b "$1" -E KILN --python-exit-code 1 -P "$5/save_as_part.py" \
    -o "./$SLURM_ARRAY_TASK_ID-#" -f "$2"
}

run_merge() {
  "$3/../bin/kiln" merge "$1"/*.exr -o "$2"
  rm -r -- "$1"
}

case "${1:-}" in
  frames | denoise | samples)
    (($# >= 5)) || usage
    [[ -f $2 ]] || fail "there is no file $2"
    BLENDER=$(command -v -- "${BLENDER:-blender}") || fail "set BLENDER to Blender's program"
    BLENDER=$(realpath -s -- "$BLENDER")
    here=$(dirname -- "$(realpath -- "$0")")
    shot=$(realpath -s -- "$2")
    output=$5
    [[ $output == //* && $1 != frames ]] && output=$(dirname -- "$shot")/${output#//}
    [[ $output == /* ]] || output=$PWD/$output
    options=("${@:6}")
    # This file is in <extensions>/system/kiln/farm.
    export BLENDER BLENDER_SYSTEM_SCRIPTS=$here BLENDER_SYSTEM_EXTENSIONS=$here/../../..
    "submit_$1" "$3" "$4"
    ;;
  run-frames | run-denoise | run-part | run-merge) "${1/-/_}" "${@:2}" ;;
  *) usage ;;
esac
