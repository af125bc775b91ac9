package interop

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var memcheck = []string{"-q", "--error-exitcode=99", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"}

func TestEachGroupIsAKeyTypeUnlessOpenSSLHasIt(t *testing.T) {
	for openssl, count := range map[*program]int{&openssl30: 35, &openssl35: 29} {
		for _, kind := range []string{"-kem-algorithms", "-key-managers"} {
			var names []string
			for _, found := range regexp.MustCompile(`(\S+) @ latkex`).FindAllStringSubmatch(must(openssl.run("", "list", kind)), -1) {
				names = append(names, found[1])
			}
			if len(names) != count || !slices.Contains(names, "latkex") || !slices.Contains(names, frodo) ||
				slices.Contains(names, hybrid) != (openssl == &openssl30) {
				t.Errorf("%s list %s: %v", openssl.name, kind, names)
			}
		}
	}
}

func TestSpeedTakesAGroupsName(t *testing.T) {
	t.Parallel()
	modules := plain35.with("OPENSSL_MODULES=" + filepath.Dir(setting("PROVIDER")))
	table := must(modules.run("", "speed", "-provider", "default", "-provider", "latkex", "-seconds", "1", "x25519_frodo640aes"))
	if !regexp.MustCompile(`x25519_frodo640aes( +0\.\d+s){3}`).MatchString(table) {
		t.Fatal(table)
	}
}

func TestOQSProvidersSpellingIsTaken(t *testing.T) {
	for _, openssl := range []program{openssl30, openssl35} {
		must(latkex.connect(openssl.serve(t, "mlkem768").address, "MLKEM768", false))
	}
}

func TestOnlyKeysOfCCASecureKEMsServeTwiceUnderValgrind(t *testing.T) {
	t.Parallel()
	prefix := filepath.Dir(filepath.Dir(plain35.path))
	for openssl, options := range map[*program][]string{
		&openssl30: nil,
		&openssl35: {"-isystem", prefix + "/include", "-L" + prefix + "/lib", "-Wl,-rpath," + prefix + "/lib"},
	} {
		want := []string{"frodo640aes:2", "p256_frodo640aes:2", "efrodo640aes:1", "x25519_efrodo640aes:1", "newhope:1", "p256_newhope:1"}
		if openssl == &openssl30 {
			want = append(want, "MLKEM512:2", hybrid+":2", "SecP384r1MLKEM1024:2")
		}
		evp := filepath.Join(t.TempDir(), "evp")
		build := []string{"-Wall", "-Wextra", "-Werror", "-o", evp, must(filepath.Abs("testdata/evp.c")), "-lcrypto"}
		must(program{"cc", "cc", nil}.run("", append(build, options...)...))

		args := slices.Concat(memcheck, []string{evp})
		for _, line := range want {
			args = append(args, line[:len(line)-2])
		}
		valgrind := program{"valgrind", "valgrind", openssl.env}.with("LATKEX_PROVIDER=" + setting("STUDY_PROVIDER"))
		counts, err := valgrind.run("", args...)
		check(t, counts, err, strings.Join(want, "\n"))
	}
}

func TestHandshakesUnderValgrind(t *testing.T) {
	t.Parallel()
	valgrind, openssl := program{"valgrind", "valgrind", shipped}, append(slices.Clone(memcheck), plain30.path)
	page, err := valgrind.run("GET / HTTP/1.0\r\n\r\n",
		append(openssl, "s_client", "-quiet", "-groups", frodo, "-connect", latkex.serve(t, frodo).address)...)
	check(t, page, err, frodo)

	// The server ends by itself, after one good hello and the bad ones.
	shares := layouts[len(layouts)-1].shares(0)
	server := valgrind.start(t, "ACCEPT ", append(openssl, "s_server", "-accept", "127.0.0.1:0", "-www",
		"-cert", "cert.pem", "-key", "key.pem", "-naccept", fmt.Sprint(1+len(shares)))...)
	must(latkex.connect(server.address, frodo, false))
	offerShares(t, server.address, layouts[len(layouts)-1])
	if err := server.wait(); err != nil {
		t.Fatal(err)
	}
}
