package interop

import (
	"encoding/csv"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// audit gives the cells from the verdict to the FrodoKEM group, for each host.
func audit(t *testing.T, hosts ...string) (rows []string) {
	report := must(latkex.run(strings.Join(hosts, "\n"), "tls", "probe", "--csv", "--hosts", "-"))
	for _, row := range must(csv.NewReader(strings.NewReader(report)).ReadAll())[1:] {
		rows = append(rows, strings.Join(row[1:6], " "))
	}
	if len(rows) != len(hosts) {
		t.Fatal(report)
	}
	return rows
}

func TestTheAuditOfOpenSSLServers(t *testing.T) {
	for want, server := range map[string]server{
		"classical X25519 yes yes ":                  plain30.sServer(t),
		"classical  yes yes ":                        plain30.sServer(t, "-tls1_2"),
		"classical  yes no ":                         plain35.serve(t, "ffdhe3072"),
		"pq X25519MLKEM768 yes yes ":                 plain35.sServer(t),
		"pq X25519MLKEM768 yes yes p384_frodo976aes": openssl35.sServer(t, "-serverpref"),
		"pq X25519 yes no ":                          plain35.serve(t, "MLKEM1024", "X25519"),
		"pq-only X25519MLKEM768 no no frodo640aes":   strict30.sServer(t, "-groups", hybrid+":frodo640aes"),
	} {
		if got := audit(t, server.address)[0]; got != want {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}

func TestTheProbeTakesAnyCertificate(t *testing.T) {
	for _, key := range []string{
		"rsa-pss", "ed448", "ML-DSA-65",
		"ec -pkeyopt ec_paramgen_curve:P-521", "ec -pkeyopt ec_paramgen_curve:brainpoolP384r1",
	} {
		file := filepath.Join(t.TempDir(), "both.pem")
		must(plain35.run("", strings.Fields("req -x509 -noenc -subj /CN=localhost -keyout "+file+" -out "+file+" -newkey "+key)...))
		// It also asks for a certificate that the probe lacks.
		address := plain35.sServer(t, "-cert", file, "-key", file, "-Verify", "1").address
		found, err := latkex.connect(address, hybrid, false)
		check(t, found, err, hybrid)
		check(t, audit(t, address)[0], nil, "pq "+hybrid+" yes")
	}
}

func TestAThousandServersOfWhichATenthAreSilent(t *testing.T) {
	t.Parallel()
	backEnd, hosts := latkex.serve(t, hybrid, "X25519").address, []string(nil)
	for i := range 1000 {
		listener := listen(t)
		hosts = append(hosts, listener.Addr().String())
		if i%10 != 0 {
			go forward(listener, backEnd)
		}
	}
	start := time.Now()
	for i, row := range audit(t, hosts...) {
		if verdict := map[bool]string{true: "unreachable ", false: "pq "}[i%10 == 0]; !strings.HasPrefix(row, verdict) {
			t.Errorf("host %d: %s", i, row)
		}
	}
	fmt.Println("the audit of 1,000 servers took", time.Since(start).Round(time.Second))
}

func TestANameWhoseFirstAddressIsSilent(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("a private /etc/hosts needs root")
	}
	live := latkex.serve(t, hybrid).address
	_, port, _ := net.SplitHostPort(live)
	silent := must(net.Listen("tcp", "127.0.0.2:"+port))
	defer silent.Close()
	relay := must(net.Listen("tcp", "127.0.0.3:"+port))
	defer relay.Close()
	go forward(relay, live)

	hosts := save(t, "hosts", "127.0.0.2 twice.test\n127.0.0.3 twice.test\n")
	script := "mount --bind " + hosts + " /etc/hosts; getent ahosts twice.test | head -n 1\n" +
		latkex.path + " tls probe --csv twice.test:" + port
	report, err := shell.run("", "-c", `unshare --mount sh -ec "$0"`, script)
	check(t, report, err, "127.0.0.2 ")
	check(t, report, err, "pq-only,"+hybrid)
}

// forward passes every connection on to the target, until the listener is closed.
func forward(listener net.Listener, target string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			if far, err := net.Dial("tcp", target); err == nil {
				go func() { io.Copy(far, near); far.Close() }()
				io.Copy(near, far)
			}
		}()
	}
}
