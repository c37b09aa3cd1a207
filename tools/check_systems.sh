#!/usr/bin/env bash
# Checks the code for macOS and for Windows, then links it for Windows and runs it under Wine against this machine's
# build. Needs Rust's targets aarch64-apple-darwin and x86_64-pc-windows-msvc, and Debian's clang, lld, llvm,
# libc6-dev-arm64-cross, gcc-mingw-w64-x86-64-win32, wine and wine64. conda-forge has the targets, for its own compiler:
#
#     micromamba create -p DIR -c conda-forge rust=1.94 rust-std-aarch64-apple-darwin rust-std-x86_64-pc-windows-msvc
#     PATH=DIR/bin:$PATH tools/check_systems.sh
set -euo pipefail
cd "$(dirname "$0")/.."
native=$(realpath "${1:-target/release/slidetile}")
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target/systems}"
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
work=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$work"' EXIT
export WINEPREFIX="$work/wine" WINEDEBUG=-all

# Without Apple's SDK nothing can be linked, so it does no harm that the dependencies' C gets Linux's headers.
CFLAGS_aarch64_apple_darwin="-isystem /usr/aarch64-linux-gnu/include -U__APPLE__ -U__nonnull" \
    CC_aarch64_apple_darwin=clang AR_aarch64_apple_darwin=llvm-ar \
    cargo clippy --quiet --locked --workspace --target aarch64-apple-darwin -- -D warnings

# MinGW's libraries stand in for Microsoft's.
mingw=x86_64-w64-mingw32
libraries="$CARGO_TARGET_DIR/mingw"
mkdir -p "$libraries"
for archive in "/usr/$mingw"/lib/lib*.a "$($mingw-gcc -print-libgcc-file-name)"; do
    name=$(basename "$archive" .a)
    ln -sf "$archive" "$libraries/${name#lib}.lib"
done
ln -sf mingwex.lib "$libraries/legacy_stdio_definitions.lib"
link=(-lldmingw "-libpath:$libraries" "/usr/$mingw/lib/crt2.o" mingw32.lib mingwex.lib gcc.lib msvcrt.lib ucrtbase.lib)
link+=(-alternatename:__chkstk=___chkstk_ms -alternatename:__image_base__=__ImageBase)
# These two need only exist.
link+=("-alternatename:??_7type_info@@6B@=__ImageBase" -alternatename:_fltused=__ImageBase)
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=lld-link
export CC_x86_64_pc_windows_msvc=$mingw-gcc AR_x86_64_pc_windows_msvc=llvm-lib
cargo clippy --quiet --locked --workspace --target x86_64-pc-windows-msvc -- -D warnings
cargo rustc --quiet --locked --target x86_64-pc-windows-msvc --bin slidetile -- "${link[@]/#/-Clink-arg=}"
cp "$CARGO_TARGET_DIR/x86_64-pc-windows-msvc/debug/slidetile.exe" "$work"
cd "$work"

# Rust asks for random bytes by a call that Wine 8.0 lacks.
$mingw-gcc -shared -x c - -o bcryptprimitives.dll <<'END'
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
wineboot --init 2>/dev/null
windows() { wine slidetile.exe "$@"; }

windows scramble 4x4 --count 100 --seed 1 | windows batch - --tables windows --fields id,length >lengths
"$native" scramble 4x4 --count 100 --seed 1 | tee boards | "$native" batch - --tables native --fields id,length | diff - lengths
diff -r windows native
head -50 boards | windows batch - --tables windows --output results.csv
windows batch boards --tables windows --output results.csv --resume
"$native" check --file results.csv --quiet | grep -c reaches | grep -qx 100
diff <(windows distances 3x4 --dir run --format csv) <("$native" distances 3x4 --format csv)
echo "macOS compiles, and Windows agrees"
