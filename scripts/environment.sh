# Shared by the other scripts, from the repository's root. Everything is installed under target/.
# shellcheck shell=bash

mkdir -p "${CARGO_TARGET_DIR:-target}"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)

# Builds $skewbench as `cargo test` does, so that neither rebuilds the other's work.
build_program() {
    cargo build --quiet --locked --tests --bins --profile test
    skewbench="$target/debug/skewbench"
}

# Activates a virtual environment of this name, with these packages in it.
use_venv() {
    local folder="$target/venv-$1"
    shift
    [ -x "$folder/bin/pip" ] || python3 -m venv "$folder"
    # shellcheck disable=SC1091
    source "$folder/bin/activate"
    pip install --quiet "$@"
}

# Builds the Python package with this cargo profile, and installs it in the active environment.
install_package() {
    pip install --quiet 'maturin>=1.9,<2'
    rm -rf "$target/wheel"
    maturin build --quiet --locked --manifest-path crates/python/Cargo.toml --profile "$1" --out "$target/wheel"
    pip uninstall --quiet --yes skewbench 2>/dev/null
    pip install --quiet "$target"/wheel/*.whl
}

# The libraries that we compare with, and R's C50 in $RSCRIPT.
use_peers() {
    use_venv peers pandas scipy scikit-learn imbalanced-learn pycm mlxtend baycomp faiss-cpu minisom metric-learn statsmodels seaborn \
        psutil lightgbm xgboost-cpu
    # With its dependencies it would bring TensorFlow, which the samplers timed here do not use.
    pip install --quiet --no-deps smote-variants
    if [ -z "${RSCRIPT:-}" ]; then
        export RSCRIPT="$target/r/bin/Rscript"
        if [ ! -x "$RSCRIPT" ]; then
            command -v micromamba >/dev/null || { echo "Install micromamba, or set RSCRIPT to an Rscript that has C50." >&2; exit 1; }
            micromamba create --yes --quiet --prefix "$target/r" --channel conda-forge r-c50
        fi
    fi
}

# imbalanced-ensemble needs an older scikit-learn than the other peers.
use_imbens() {
    use_venv imbens imbalanced-ensemble==0.2.3 psutil
}

# Installs Debian packages unless this command already exists.
need_debian() {
    command -v "$1" >/dev/null && return
    shift
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}
