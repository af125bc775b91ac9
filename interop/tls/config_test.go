package interop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	strict30 = program{"strict-3.0", plain30.path, shipped}.with("OPENSSL_CONF=" + shippedFile("openssl-strict.cnf"))
	strict35 = program{"strict-3.5", plain35.path, strict30.env}

	classicalGroups = []string{"X25519", "P-256", "P-384", "P-521", "X448", "ffdhe2048", "ffdhe3072", "ffdhe4096"}
)

// edited is the program with a changed copy of its config.
func (p program) edited(t *testing.T, edits ...string) program {
	var config string
	for _, entry := range p.env {
		if path, found := strings.CutPrefix(entry, "OPENSSL_CONF="); found {
			config = read(path)
		}
	}
	changed := strings.NewReplacer(edits...).Replace(config)
	if changed == config {
		t.Fatalf("%q is not in the config", edits[0])
	}
	return p.with("OPENSSL_CONF=" + save(t, "openssl.cnf", changed))
}

func TestEveryConfigIsPostQuantumByDefault(t *testing.T) {
	address := latkex.serve(t, "X25519", hybrid).address
	for _, client := range []program{openssl30, openssl35, strict30, strict35} {
		page, err := client.run("GET / HTTP/1.0\r\n\r\n", "s_client", "-quiet", "-connect", address)
		check(t, page, err, hybrid)
		found, err := latkex.connect(client.sServer(t).address, "p384_frodo976aes", false)
		check(t, found, err, "p384_frodo976aes")
	}
}

func TestABrokenConfigMakesNoHandshake(t *testing.T) {
	// This peer has every classical group of TLS 1.3.
	every := "X25519:P-256:P-384:P-521:X448:ffdhe2048:ffdhe3072:ffdhe4096:ffdhe6144:ffdhe8192:" +
		"brainpoolP256r1tls13:brainpoolP384r1tls13:brainpoolP512r1tls13"
	peer := plain35.sServer(t, "-groups", every).address
	for _, sound := range []program{openssl30, openssl35, strict30, strict35} {
		for fault, broken := range map[string]program{
			"missing module": sound.with("LATKEX_PROVIDER=" + filepath.Join(home, "absent.so")),
			"mistyped group": sound.edited(t, "p384_frodo976aes", "p384_frodo967aes"),
		} {
			if _, err := broken.sClient(peer); err == nil {
				t.Errorf("%s connected with a %s", sound.name, fault)
			}
			// OpenSSL 3.5 does not even start a server with such a config.
			if sound.path == plain30.path {
				_, err := plain35.sClient(broken.sServer(t).address, "-groups", every)
				checkFailure(t, err, "handshake failure")
			}
		}
	}
}

func TestNoClassicalPeerIsLost(t *testing.T) {
	for stock, our := range map[*program]program{&plain30: openssl30, &plain35: openssl35} {
		before, after, tried := stock.sServer(t).address, our.sServer(t).address, 0
		for _, group := range classicalGroups {
			if _, err := stock.connect(before, group, false); err != nil {
				continue
			}
			tried++
			must(stock.connect(after, group, false))
			must(our.sClient(stock.serve(t, group).address))
		}
		if tried < 7 {
			t.Errorf("%s has only %d of the groups", stock.name, tried)
		}
		must(stock.sClient(after, "-tls1_2"))
	}
}

func TestOpenSSL35StillAsksAgainForTheHybrid(t *testing.T) {
	account, err := plain35.sClient(openssl35.sServer(t).address, "-groups", "*X25519:"+hybrid)
	check(t, account, err, "Negotiated TLS1.3 group: "+hybrid)
}

func TestTheStrictConfigRefusesEveryClassicalExchange(t *testing.T) {
	// With an RSA key, TLS 1.2 needs no group.
	rsa := filepath.Join(t.TempDir(), "rsa.pem")
	must(plain30.run("", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=localhost", "-keyout", rsa, "-out", rsa))
	identity := []string{"-cert", rsa, "-key", rsa}
	old := plain35.sServer(t, append(identity, "-tls1_2")...).address
	must(plain35.sClient(old, "-cipher", "kRSA"))
	for _, strict := range []program{strict30, strict35} {
		_, err := strict.sClient(old)
		checkFailure(t, err, "protocol version")
		address := strict.sServer(t, identity...).address
		_, err = plain35.sClient(address, "-groups", strings.Join(classicalGroups, ":"))
		checkFailure(t, err, "handshake failure")
		_, err = plain35.sClient(address, "-tls1_2")
		checkFailure(t, err, "protocol version")
		_, err = plain35.sClient(strict.sServer(t, append(identity, "-min_protocol", "TLSv1.2")...).address, "-tls1_2")
		checkFailure(t, err, "handshake failure")
	}
}

func TestOpenSSL35KeepsItsOwnMLKEMAndDTLSInEitherOrder(t *testing.T) {
	theirs, ours := "default = latkex_default_sect\n", "latkex = latkex_sect\n"
	for _, openssl := range []program{openssl35, openssl35.edited(t, theirs+ours, ours+theirs)} {
		key, err := openssl.run("", "genpkey", "-algorithm", "ML-KEM-768")
		check(t, key, err, "BEGIN PRIVATE KEY")
		public, err := openssl.run(key, "pkey", "-pubout")
		check(t, public, err, "BEGIN PUBLIC KEY")
		for _, group := range []string{hybrid, "MLKEM768", "frodo640aes"} {
			must(openssl.connect(openssl.serve(t, group).address, group, false))
		}
		dtls := openssl.start(t, "ACCEPT ", "s_server", "-dtls", "-accept", "127.0.0.1:0", "-cert", "cert.pem", "-key", "key.pem")
		account, err := openssl.sClient(dtls.address, "-dtls")
		check(t, account, err, "DTLSv1.2")
	}
}

func TestTheRecipeKeepsTheSystemsProvidersAndSettings(t *testing.T) {
	system := save(t, "system.cnf", `openssl_conf = openssl_init
[openssl_init]
providers = any_name
ssl_conf = ssl_sect
[any_name]
default = active
legacy = active
[active]
activate = 1
[ssl_sect]
system_default = system_default_sect
[system_default_sect]
Ciphersuites = TLS_CHACHA20_POLY1305_SHA256
`)
	address := latkex.serve(t, hybrid).address
	script := strings.NewReplacer("cargo build", ": ", "/etc/ssl/openssl.cnf", system).Replace(recipe("export LATKEX_PROVIDER"))
	output, err := shell.run("", "-ec", "cd "+checkout(t)+"\n"+script+"openssl s_client -connect "+address)
	for _, want := range []string{"name: latkex", "Legacy Provider", "Cipher is TLS_CHACHA20_POLY1305_SHA256"} {
		check(t, output, err, want)
	}
}

func TestTheModuleIsStillFoundThroughOPENSSL_MODULES(t *testing.T) {
	openssl := plain30.with(shipped[0], "OPENSSL_MODULES="+filepath.Join(checkout(t), "target/release"))
	providers, err := openssl.run("", "list", "-providers")
	check(t, providers, err, "name: latkex")
}

// checkout is a folder with what the manual's commands use of a built source tree.
func checkout(t *testing.T) string {
	folder := t.TempDir()
	for link, target := range map[string]string{
		"crates/latkex-openssl":               shippedFile(""),
		"target/release/liblatkex_openssl.so": setting("PROVIDER"),
	} {
		link = filepath.Join(folder, link)
		if os.MkdirAll(filepath.Dir(link), 0o755) != nil || os.Symlink(target, link) != nil {
			t.Fatalf("cannot make %s", link)
		}
	}
	return folder
}
