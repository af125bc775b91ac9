package interop

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const frodo = "p384_frodo976aes"

var logging = append([]string{"LATKEX_LOG=1"}, shipped...)

func TestNginxNamesGroupsWithTheMap(t *testing.T) {
	address := freeAddress(t)
	stop := nginx(t, shipped, address, "$ssl_curve", "$latkex_group", "server {", "include "+shippedFile("nginx-groups.conf")+"; server {")
	page, err := curl(address)
	check(t, page, err, frodo)
	if log := stop(); log != "" {
		t.Errorf("without LATKEX_LOG, nginx said %q", log)
	}
}

func TestTheApacheRecipe(t *testing.T) {
	address := freeAddress(t)
	stop := apache(t, logging, address)
	checkServer(t, address, "/bytes/1")

	report := must(latkex.run("", "tls", "bench", "--connect", address, "--seconds", "0.02", "--json"))
	var bench struct{ Results []struct{ Group string } }
	if json.Unmarshal([]byte(report), &bench) != nil || fmt.Sprint(bench.Results) != "[{"+hybrid+"} {"+frodo+"}]" {
		t.Error(report)
	}
	check(t, stop(), nil, "role=server group="+frodo)
}

// For the table in docs/tls-speed.md, which gives the command.
func TestApacheTable(t *testing.T) {
	if os.Getenv("TABLE_SECONDS") == "" {
		t.Skip("a measurement; set TABLE_SECONDS to take it")
	}
	groups := hybrid + ":MLKEM768:frodo640aes:frodo976aes:" + frodo + ":bcns15:newhope:frodo16-recommended:" +
		"p256_bcns15:p256_newhope:p256_frodo16-recommended:X25519:P-256"
	rsa := filepath.Join(t.TempDir(), "rsa.pem")
	must(plain30.run("", "req", "-x509", "-newkey", "rsa:3072", "-noenc", "-subj", "/CN=localhost", "-keyout", rsa, "-out", rsa))
	for _, identity := range [][]string{nil, {"cert.pem", rsa, "key.pem", rsa}} {
		address, study := freeAddress(t), openssl30.with("LATKEX_PROVIDER="+setting("STUDY_PROVIDER"))
		stop := apache(t, study.env, address, append(identity, frodo+":"+hybrid, groups+"\nSSLCipherSuite DEFAULT:@SECLEVEL=1")...)
		fmt.Print(must(latkex.run("", "tls", "bench", "--connect", address, "--seconds", os.Getenv("TABLE_SECONDS"))))
		stop()
	}
}

func TestTheRecipeForHaproxyEndingTLS(t *testing.T) {
	address, backEnd := freeAddress(t), listen(t)
	go http.Serve(backEnd, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "x") }))
	both := save(t, "site.pem", read(home+"/cert.pem")+read(home+"/key.pem"))
	stop := haproxy(t, "ssl crt", address, "127.0.0.1:8080", backEnd.Addr().String(), "site.pem", both)
	checkServer(t, address, "/")
	check(t, stop(), nil, "role=server group="+frodo)
}

func TestTheRecipeForHaproxyRoutingByName(t *testing.T) {
	// Its hello is the largest, and spans two records.
	const largest = "p521_frodo1344aes"
	var edits []string
	var stops []func() string
	for i, name := range []string{"one", "two", "other"} {
		address := freeAddress(t)
		stops = append(stops, nginx(t, shipped, address, "$ssl_curve", name, frodo, largest+":"+frodo))
		edits = append(edits, fmt.Sprintf("127.0.0.1:%d", 9001+i), address)
	}
	answers := func(address, name, group string) string {
		seen := map[string]bool{}
		for range 6 {
			page, err := openssl30.run("GET / HTTP/1.0\r\n\r\n", "s_client", "-quiet", "-connect", address, "-servername", name, "-groups", group)
			check(t, page, err, "200 OK")
			seen[strings.TrimSpace(page[strings.Index(page, "\r\n\r\n"):])] = true
		}
		return fmt.Sprint(slices.Sorted(maps.Keys(seen)))
	}
	address, small := freeAddress(t), freeAddress(t)
	haproxy(t, "req.ssl_sni", address, edits...)
	for _, group := range []string{hybrid, frodo, largest} {
		check(t, answers(address, "www.example.org", group), nil, "[one two]")
		check(t, answers(address, "localhost", group), nil, "[other]")
	}
	// The manual's warning.
	haproxy(t, "req.ssl_sni", small, append(edits, "tune.bufsize 32768", "")...)
	check(t, answers(small, "www.example.org", largest), nil, "[other]")

	stops[0]()
	check(t, answers(address, "www.example.org", frodo), nil, "[two]")
}

// checkServer wants both of the recipes' groups, and nothing classical.
func checkServer(t *testing.T, address, path string) {
	for _, group := range []string{frodo, hybrid} {
		page, err := shell.run("", "-c", "curl -sSf --cacert cert.pem --curves "+group+" https://"+address+path)
		check(t, page, err, "x")
	}
	must(latkex.run("", "tls", "probe", address, "--require", "pq-only"))
}

// apache runs the manual's recipe, with the benchmark's pages.
func apache(t *testing.T, env []string, address string, edits ...string) (stop func() string) {
	// Under root, Apache's workers run as another user, who must be able to read the pages.
	folder := must(os.MkdirTemp("", "latkex-apache"))
	t.Cleanup(func() { os.RemoveAll(folder) })
	must(shell.run("", "-ec", "umask 022; cd "+folder+"; chmod 755 .\n"+recipe("mkdir bytes")))
	config := fmt.Sprintf("ServerName localhost\nUser nobody\nGroup nogroup\nErrorLog %[1]s/log\n"+
		"PidFile %[1]s/pid\nDefaultRuntimeDir %[1]s\nDocumentRoot %[1]s\n", folder)
	for _, module := range []string{"mpm_event", "authz_core", "ssl"} {
		config += fmt.Sprintf("LoadModule %s_module /usr/lib/apache2/modules/mod_%[1]s.so\n", module)
	}
	config += strings.NewReplacer(append(edits, manualAddress, address)...).Replace(recipe("SSLOpenSSLConfCmd"))
	end := program{"apache", "/usr/sbin/apache2", env}.daemon(t, address, "-DFOREGROUND", "-d", home, "-f", save(t, "apache.conf", config))
	return func() string { return end() + read(folder+"/log") }
}

func haproxy(t *testing.T, mark, address string, edits ...string) (stop func() string) {
	config := strings.NewReplacer(append(edits, manualAddress, address)...).Replace(recipe(mark))
	return program{"haproxy", "/usr/sbin/haproxy", logging}.daemon(t, address, "-db", "-f", save(t, "haproxy.cfg", config))
}
