package interop

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestTheNginxAndCurlRecipes(t *testing.T) {
	address := freeAddress(t)
	nginx(t, shipped, address)
	page, err := curl(address)
	check(t, page, err, "0xfe2a")
	page, err = shell.run("", "-c", "curl --cacert cert.pem https://"+address)
	check(t, page, err, "0x11ec")

	_, err = plain30.connect(address, "X25519", false)
	checkFailure(t, err, "handshake failure")
	_, err = plain30.sClient(address, "-tls1_2")
	checkFailure(t, err, "protocol version")
}

func TestTheUpgradeRecipeLeavesNginxServing(t *testing.T) {
	modules, address := t.TempDir(), freeAddress(t)
	install := func(module string) {
		script := strings.Replace(recipe("-modulesdir"), "$(openssl info -modulesdir)", modules, 1)
		must(shell.run("", "-ec", strings.Replace(script, "target/release/liblatkex_openssl.so", module, 1)))
	}
	install(setting("PROVIDER"))
	nginx(t, []string{shipped[0], "OPENSSL_MODULES=" + modules}, address)
	must(curl(address))
	loaded := must(os.Stat(filepath.Join(modules, "latkex.so")))
	install(setting("STUDY_PROVIDER"))
	if os.SameFile(loaded, must(os.Stat(filepath.Join(modules, "latkex.so")))) {
		t.Fatal("the loaded module was written over")
	}
	page, err := curl(address)
	check(t, page, err, "0xfe2a")
	providers, err := plain30.with("OPENSSL_MODULES="+modules).run("", "list", "-providers", "-provider", "latkex")
	check(t, providers, err, "name: latkex")
}

// Cargo runs the example; the manual must quote it.
func TestTheRustlsRecipeIsPartOfTheExample(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	example := words(read("../../crates/latkex-rustls/examples/loopback.rs"))
	for part := range strings.SplitSeq(recipe("latkex_rustls::provider("), "\n\n") {
		check(t, example, nil, words(part))
	}
}

// The address that the manual's servers listen on.
const manualAddress = "127.0.0.1:8443"

// recipe gives the manual's first code block that holds this text.
func recipe(text string) string {
	for i, block := range strings.Split(read("../../docs/tls.md"), "```") {
		if _, code, _ := strings.Cut(block, "\n"); i%2 == 1 && strings.Contains(code, text) {
			return code
		}
	}
	panic("no recipe holds " + text)
}

func curl(address string) (string, error) {
	return shell.run("", "-c", strings.ReplaceAll(recipe("curl --"), manualAddress, address))
}

// nginx runs the manual's recipe, after any edits.
func nginx(t *testing.T, env []string, address string, edits ...string) (stop func() string) {
	folder := t.TempDir()
	config := "daemon off; pid nginx.pid; events {} http { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	edits = append(edits, manualAddress, address, "cert.pem", home+"/cert.pem", "key.pem", home+"/key.pem")
	config += strings.NewReplacer(edits...).Replace(recipe("ssl_ecdh_curve")) + "}"
	return program{"nginx", "/usr/sbin/nginx", env}.daemon(t, address, "-p", folder, "-c", save(t, "nginx.conf", config), "-e", "stderr")
}

// daemon runs a server until the test ends or stop is called, which gives its standard error.
func (p program) daemon(t *testing.T, address string, args ...string) (stop func() string) {
	var stderr strings.Builder
	cmd := p.command(t.Context(), args...)
	// Apache signals its whole process group.
	cmd.Stderr, cmd.SysProcAttr = &stderr, &syscall.SysProcAttr{Setpgid: true}
	// On this signal, these servers end their workers too.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	stop = sync.OnceValue(func() string { _ = cmd.Cancel(); <-ended; return stderr.String() })
	t.Cleanup(func() {
		if log := stop(); t.Failed() {
			t.Logf("%s said: %.2000s", p.name, log)
		}
	})
	for deadline := time.After(patience); ; {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return stop
		}
		select {
		case <-ended:
			t.Fatalf("%s has ended", p.name)
		case <-deadline:
			t.Fatalf("nothing listens on %s", address)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func freeAddress(t *testing.T) string {
	free := listen(t)
	defer free.Close()
	return free.Addr().String()
}
