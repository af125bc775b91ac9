#!/usr/bin/env bash
# Key files and ciphertexts cross with OpenSSL, OpenJDK and Bouncy Castle.
set -euo pipefail
source .ci/lib.sh

latkex=${LATKEX:-$PWD/target/release/latkex}

interop/keys/openssl.sh "$latkex" "$(openssl35)/bin/openssl"

version=1.87
jar=$TOOLS/bcprov-jdk18on-$version.jar
command -v javac >/dev/null || need_apt default-jdk-headless
command -v mvn >/dev/null || need_apt maven
[[ -f $jar ]] || mvn -q -B dependency:copy \
    -Dartifact=org.bouncycastle:bcprov-jdk18on:$version -DoutputDirectory="$TOOLS"

# Starting from the workspace's lock file gives the same versions.
cp Cargo.lock interop/keys/
cargo build -q --manifest-path interop/keys/Cargo.toml --target-dir target/interop-keys

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
javac -Xlint:all -Werror -cp "$jar" -d "$scratch/classes" interop/keys/Crossing.java
java -cp "$jar:$scratch/classes" Crossing "$latkex" target/interop-keys/debug/newhope-party "$scratch"

jdk=$(need_conda jdk25 'openjdk=25')/bin
"$jdk/javac" -Xlint:all -Werror -d "$scratch/classes" interop/keys/Jdk.java
"$jdk/java" -cp "$scratch/classes" Jdk "$latkex" "$scratch"
