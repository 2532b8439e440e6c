#!/usr/bin/env bash
# Runs the tests under ASan and UBSan, and then those of batches and of threads under TSan.
#
#   tools/sanitize.sh [address | thread] [ctest options]
source "$(dirname "$0")/sanitizers.sh"

sanitizers=(address thread)
if [[ ${1:-} =~ ^(address|thread)$ ]]; then
  sanitizers=("$1")
  shift
fi

status=0
for sanitizer in "${sanitizers[@]}"; do
  build_with "$sanitizer" shadeport-tests
  # The manual's commands link plain programs with the library, which needs the sanitizers' runtime here.
  chosen=(-E '^Manual/Commands')
  [[ $sanitizer == address ]] || chosen=(-R '^(Build|Check|CommandLine)\.|^Library\.ManyThreads|^Limits\..*Batch')
  # Counts for coverage.sh gather in the first. Reports go to files, so that none is lost in what a test reads, and so
  # that ASan's remarks on the simulators' stacks are not in it.
  rm -rf "$folder/profiles" "$folder/reports"
  mkdir "$folder/reports"
  log=log_path=$folder/reports/process
  ASAN_OPTIONS=$ASAN_OPTIONS:$log UBSAN_OPTIONS=$UBSAN_OPTIONS:$log TSAN_OPTIONS=$TSAN_OPTIONS:$log \
    ctest --test-dir "$folder" --parallel "$cores" --output-on-failure --no-tests=error "${chosen[@]}" "$@" || status=1
  while IFS= read -r report; do
    cat "$report"
    status=1
  done < <(grep -rl '^SUMMARY: ' "$folder/reports")
done
exit $status
