# shellcheck shell=bash
# Sourced by the other scripts, which then run in the project's root.

set -euo pipefail
if [[ -n ${RUBBLE_MESHES:-} ]]; then RUBBLE_MESHES=$(realpath -e "$RUBBLE_MESHES"); fi
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# missing_packages GROUP...
missing_packages() {
  local group package stand_in
  while read -r group package stand_in; do
    [[ -n $group && " $* " == *" $group "* ]] || continue
    if [[ -n $stand_in ]] && command -v "$stand_in" >/dev/null; then continue; fi
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
      echo "$package"
  done <scripts/packages.txt | sort -u
}

# install_packages GROUP... installs what is missing from those groups of packages.txt.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu: install the likes of scripts/packages.txt yourself." >&2
    return
  fi
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}"
  "${apt[@]}" update || echo "Some package lists could not be updated; trying anyway." >&2
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# install_node_modules FOLDER installs what its package-lock.json lists, unless that is done.
install_node_modules() {
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] ||
    (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund)
}

# conda_environment FOLDER PACKAGE... fetches those from conda-forge, unless that is done.
conda_environment() {
  [[ ! -f $1/complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, which then fetches ${*:2} from conda-forge into $1." >&2
    return 1
  fi
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
  touch "$1/complete"
}

# One for each core, as far as memory allows: a file that uses CGAL takes 2 GB to compile.
job_count() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(awk '/^MemTotal/ { print int($2 / 2000000) }' /proc/meminfo)
  echo "${RUBBLE_JOBS:-$((by_memory < 1 ? 1 : by_memory < cores ? by_memory : cores))}"
}

# build PRESET [TARGET...]
build() {
  cmake --preset "$1" --log-level=WARNING
  cmake --build --preset "$1" --parallel "$(job_count)" -- "${@:2}"
}

# run_tests PRESET [ctest option...]
run_tests() {
  ctest --preset "$1" --parallel "$(job_count)" "${@:2}"
}
