package interop

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestTheNginxAndCurlRecipes(t *testing.T) {
	free := listen(t)
	address := free.Addr().String()
	free.Close()
	here := strings.NewReplacer("127.0.0.1:8443", address).Replace

	config := "daemon off; pid nginx.pid; events {} http { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	config += here(recipe(t, "ssl_ecdh_curve")) + "}"
	if err := os.WriteFile(filepath.Join(home, "nginx.conf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	nginx := program{"nginx", "/usr/sbin/nginx", shipped}.command(t.Context(), "-p", home, "-c", "nginx.conf", "-e", "stderr")
	nginx.Stderr = os.Stderr
	// On this signal, nginx ends its worker too.
	nginx.Cancel = func() error { return nginx.Process.Signal(syscall.SIGTERM) }
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = nginx.Wait() })
	awaitListener(t, address)

	shell := program{"curl", "/bin/sh", append([]string{"PATH=/usr/bin", "no_proxy=*"}, shipped...)}
	page, err := shell.run("", "-c", here(recipe(t, "curl --")))
	check(t, strings.ToLower(page), err, "0xfe2a")

	_, err = plain30.connect(address, "X25519", false)
	checkFailure(t, err, "handshake failure")
}

// Cargo runs the example; the manual must quote it.
func TestTheRustlsRecipeIsPartOfTheExample(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	example := words(string(must(os.ReadFile("../../crates/latkex-rustls/examples/loopback.rs"))))
	for part := range strings.SplitSeq(recipe(t, "latkex_rustls::provider("), "\n\n") {
		check(t, example, nil, words(part))
	}
}

// recipe gives the manual's first code block that holds this text.
func recipe(t *testing.T, text string) string {
	for i, block := range strings.Split(string(must(os.ReadFile("../../docs/tls.md"))), "```") {
		if _, code, _ := strings.Cut(block, "\n"); i%2 == 1 && strings.Contains(code, text) {
			return code
		}
	}
	t.Fatalf("no recipe holds %q", text)
	return ""
}

func awaitListener(t *testing.T, address string) {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return
		}
	}
	t.Fatalf("nothing listens on %s", address)
}
