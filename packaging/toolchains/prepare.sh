# shellcheck shell=bash
# How packaging/setup fills $INTERLUDE_TOOLCHAINS for each target. Each function is given the
# target's folder, and needs Debian on x86-64.

host_libraries=/usr/lib/x86_64-linux-gnu

# debian_archive: "URL RELEASE" of the archive that apt uses for this system's own release.
debian_archive() {
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Origin: Debian' 'Identifier: Packages' |
    grep -v -e '-[a-z]*$' | sort -u | head -n 1
}

# link_headers ROOT HEADER...: links, since /usr/include itself holds this system's C library too.
link_headers() {
  local header
  mkdir -p "$1/include" "$1/lib"
  for header in "${@:2}"; do
    ln -sfn "/usr/include/$header" "$1/include/${header##*/}"
  done
}

# link_linux_libraries ROOT FOLDER: our static libraries from that folder, and their headers.
link_linux_libraries() {
  link_headers "$1" boost CLI libpsl.h sodium sodium.h toml++ unicode uv uv.h x86_64-linux-gnu/curl
  ln -sf "$2"/lib{icui18n,icuuc,sodium,uv*}.a "$1/lib"
}

prepare_win32-x64() {
  install_debian_packages g++-mingw-w64-x86-64-posix libz-mingw-w64-dev lld llvm dpkg-dev \
    publicsuffix python3
  mkdir -p "$1"/{apt/partial,sources}
  if [[ ! -d $1/build ]]; then
    echo "Fetching the sources of the libraries for Windows into $1"
    # With lists of its own, so that the system's apt is left as it is.
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$1/sources.list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Lists=$1/apt" -o "Dir::Cache=$1/apt" -o APT::Sandbox::User=root)
    echo "deb-src $(debian_archive) main" >"$1/sources.list"
    "${apt[@]}" update
    (cd "$1/sources" && "${apt[@]}" source curl icu libpsl libsodium libuv1 >/dev/null)
  fi
  link_headers "$1" boost CLI toml++
  configure "$1/build" -S packaging/toolchains/windows-libraries \
    --toolchain "$PWD/packaging/toolchains/win32-x64.cmake" -DSOURCES="$1/sources" \
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_INSTALL_PREFIX="$1" -DCMAKE_INSTALL_MESSAGE=NEVER
  compile "$1/build" --target install
}

prepare_linux-arm64() {
  install_debian_packages g++-aarch64-linux-gnu mmdebstrap
  if [[ ! -d $1/system ]]; then
    echo "Unpacking Debian for arm64 into $1/system"
    local url release
    read -r url release < <(debian_archive)
    mkdir -p "$1"
    rm -rf "$1/partial"
    # Not with multiarch, under which some of these would remove this system's own.
    mmdebstrap --quiet --arch=arm64 --variant=extract \
      --include=libcurl4,libicu-dev,libpsl5,libsecret-1-0,libsodium-dev,libuv1-dev \
      "$release" "$1/partial" "$url"
    find "$1/partial" -type l -lname '/*' \
      -exec sh -c 'ln -sfnr "$0$(readlink "$1")" "$1"' "$1/partial" {} \;
    # qemu would take what is there in place of the real devices.
    rm -rf "$1/partial/dev"
    mv "$1/partial" "$1/system"
  fi
  link_linux_libraries "$1" "$1/system/usr/lib/aarch64-linux-gnu"
}

prepare_linux-x64() {
  install_conda_packages "$1/conda" gxx_linux-64=14 sysroot_linux-64=2.28
  # This compiler would otherwise write its own folder into every program's search path.
  sed -i 's/%{!static:-rpath [^}]*}//; s/-rpath [^ ]*conda[^ ]*//' "$1"/conda/lib/gcc/*/*/specs
  link_linux_libraries "$1" $host_libraries
}

prepare_newest() {
  install_conda_packages "$1/conda" clangxx=21 libcxx-devel=21 libboost-headers
  link_linux_libraries "$1" $host_libraries
  # clang brings another version of ICU along, and would find its headers first.
  rm -rf "$1/conda/include/unicode"
  ln -sfn "$1/conda/include/boost" "$1/include/boost"
}
