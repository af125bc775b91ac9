// Package interop runs latkex's TLS groups against other programs, on loopback.
// .ci/steps/50-tls.sh installs those programs and sets the variables that name them.
package interop

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Only a hang should reach this, however busy the machine is.
const patience = 2 * time.Minute

// A program is an executable with its environment.
type program struct {
	name, path string
	env        []string
}

var (
	latkex = program{"rustls", setting("LATKEX"), nil}
	// plain30 and plain35 are OpenSSL without our provider.
	plain30 = program{"plain-3.0", "/usr/bin/openssl", []string{"OPENSSL_CONF=/dev/null"}}
	plain35 = program{"plain-3.5", setting("OPENSSL35"), plain30.env}
	// shipped turns on the provider as a user would.
	shipped   = []string{"OPENSSL_CONF=" + shippedFile("openssl.cnf"), "LATKEX_PROVIDER=" + setting("PROVIDER")}
	openssl30 = program{"openssl-3.0", plain30.path, shipped}
	openssl35 = program{"openssl-3.5", plain35.path, shipped}.with("OPENSSL_CONF=" + shippedFile("openssl-3.5.cnf"))
	shell     = program{"sh", "/bin/sh", append([]string{"PATH=/usr/bin", "no_proxy=*"}, shipped...)}

	// home holds cert.pem and key.pem, and every program runs in it.
	home  string
	roots = x509.NewCertPool()
)

func TestMain(m *testing.M) {
	home = must(os.MkdirTemp("", "latkex-tls"))
	defer os.RemoveAll(home)
	must(shell.run("", "-ec", recipe("openssl req -x509")))
	roots.AppendCertsFromPEM(must(os.ReadFile(filepath.Join(home, "cert.pem"))))
	m.Run()
}

func setting(name string) string {
	if os.Getenv(name) == "" {
		log.Fatalf("%s is not set; run .ci/steps/50-tls.sh", name)
	}
	return os.Getenv(name)
}

func shippedFile(name string) string {
	return must(filepath.Abs("../../crates/latkex-openssl/" + name))
}

// with adds to the environment; the last value of a variable wins.
func (p program) with(env ...string) program {
	p.env = slices.Concat(p.env, env)
	return p
}

// save writes a file that lasts as long as the test, and gives its path.
func save(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p program) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.path, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = home, append(os.Environ(), p.env...), 10*time.Second
	return cmd
}

// run gives standard output, and an error that holds standard error.
func (p program) run(input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr strings.Builder
	cmd := p.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %v: %w\n%s", p.name, args, err, &stderr)
	}
	return string(out), err
}

type server struct {
	address string
	pid     int
	wait    func() error
}

// serve starts a server that accepts only these groups, and ends it with the test.
func (p program) serve(t *testing.T, groups ...string) server {
	t.Helper()
	if p.isOurs() {
		return p.start(t, "listening on https://", "tls", "serve", "127.0.0.1:0",
			"--cert", "cert.pem", "--key", "key.pem", "--allow-study", "--groups", strings.Join(groups, ","))
	}
	return p.sServer(t, opensslOptions(groups)...)
}

// sServer starts OpenSSL's server with these options, and otherwise as its config has it.
func (p program) sServer(t *testing.T, options ...string) server {
	t.Helper()
	args := []string{"s_server", "-accept", "127.0.0.1:0", "-www", "-cert", "cert.pem", "-key", "key.pem"}
	return p.start(t, "ACCEPT ", append(args, options...)...)
}

// sClient makes one handshake, and gives OpenSSL's account of it.
func (p program) sClient(address string, options ...string) (string, error) {
	return p.run("", append([]string{"s_client", "-connect", address}, options...)...)
}

// start runs a server that announces its address on standard output.
func (p program) start(t *testing.T, announcement string, args ...string) server {
	t.Helper()
	var stderr strings.Builder
	cmd := p.command(t.Context(), args...)
	cmd.Stderr = &stderr
	stdout := must(cmd.StdoutPipe())
	// A DTLS server stops at the end of its input.
	must(cmd.StdinPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	wait := sync.OnceValue(cmd.Wait)
	t.Cleanup(func() {
		_ = wait()
		if t.Failed() {
			t.Logf("the %s server said: %.2000s", p.name, &stderr)
		}
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address, found := strings.CutPrefix(lines.Text(), announcement); found {
			go io.Copy(io.Discard, stdout)
			return server{address, cmd.Process.Pid, wait}
		}
	}
	t.Fatalf("the %s server did not start", p.name)
	return server{}
}

// connect succeeds only after a handshake in this group. OpenSSL also fetches the front page.
func (p program) connect(address, group string, retry bool) (string, error) {
	if p.isOurs() {
		args := []string{"tls", "probe", address, "--groups", group}
		if retry {
			args = append(args, "--hello-retry")
		}
		return p.run("", args...)
	}
	groups := []string{group}
	if retry {
		// The first share is then for a group that no server here accepts.
		groups = []string{"X448", group}
	}
	args := []string{"s_client", "-connect", address, "-quiet", "-CAfile", "cert.pem", "-verify_return_error"}
	return p.run("GET / HTTP/1.0\r\n\r\n", append(args, opensslOptions(groups)...)...)
}

func (p program) isOurs() bool { return p.path == latkex.path }

func opensslOptions(groups []string) []string {
	options := []string{"-tls1_3", "-groups", strings.Join(groups, ":")}
	switch groups[len(groups)-1] {
	case "newhope", "bcns15", "frodo16-recommended":
		options = append(options, "-cipher", "DEFAULT:@SECLEVEL=1")
	}
	return options
}

func goConfig() *tls.Config {
	return &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS13, CurvePreferences: []tls.CurveID{tls.X25519MLKEM768}}
}

func check(t *testing.T, output string, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(output, want) {
		t.Fatalf("no %q in %.500q", want, output)
	}
}

func checkFailure(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Fatalf("wanted a failure that says %q, got: %v", cause, err)
	}
}
