package interop

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const hybrid = "X25519MLKEM768"

// OpenSSL 3.0 has no ML-KEM, so there the provider's code is what runs.
var ours = []program{latkex, openssl30}

func TestOpenSSL35InBothRoles(t *testing.T) {
	for _, our := range ours {
		for _, group := range []string{hybrid, "SecP256r1MLKEM768", "SecP384r1MLKEM1024", "MLKEM512", "MLKEM768", "MLKEM1024"} {
			t.Run(our.name+"/"+group, func(t *testing.T) {
				page, err := plain35.connect(our.serve(t, group).address, group, false)
				check(t, page, err, "200")
				if _, err := our.connect(plain35.serve(t, group).address, group, false); err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}

func TestGoInBothRoles(t *testing.T) {
	for _, our := range ours {
		t.Run(our.name, func(t *testing.T) {
			if _, err := goFetch(our.serve(t, hybrid).address, "/"); err != nil {
				t.Fatal(err)
			}
			server := httptest.NewUnstartedServer(http.NotFoundHandler())
			server.Config.ErrorLog = log.New(io.Discard, "", 0)
			server.TLS = goConfig()
			server.TLS.Certificates = []tls.Certificate{certificate()}
			server.StartTLS()
			defer server.Close()
			if _, err := our.connect(server.Listener.Addr().String(), hybrid, false); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestChromium(t *testing.T) {
	key := sha256.Sum256(certificate().Leaf.RawSubjectPublicKeyInfo)
	for our, want := range map[*program]string{&latkex: hybrid, &openssl30: "Ciphers supported in s_server"} {
		args := []string{
			"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server",
			"--disable-background-networking", "--disable-component-update", "--disable-sync",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
			"--user-data-dir=" + must(os.MkdirTemp(home, "chromium")),
			"--ignore-certificate-errors-spki-list=" + base64.StdEncoding.EncodeToString(key[:]),
			"--dump-dom", "https://" + our.serve(t, hybrid).address,
		}
		if os.Geteuid() == 0 {
			args = append(args, "--no-sandbox")
		}
		page, err := program{"chromium", "chromium", nil}.run("", args...)
		check(t, page, err, want)
	}
}

func TestTheSystemOpenSSLNeedsTheProvider(t *testing.T) {
	version, err := plain30.run("", "version")
	check(t, version, err, "OpenSSL 3.0.")
	_, err = plain30.connect(latkex.serve(t, hybrid).address, hybrid, false)
	checkFailure(t, err, hybrid)
}

func TestNoCommonGroupIsAnError(t *testing.T) {
	for _, server := range ours {
		address := server.serve(t, "frodo640aes").address
		for _, group := range []string{"X25519", "frodo640shake"} {
			_, err := latkex.connect(address, group, false)
			checkFailure(t, err, "HandshakeFailure")
			_, err = openssl30.connect(address, group, false)
			checkFailure(t, err, "handshake failure")
		}
	}
}

func TestProbeFindsExactlyWhatOpenSSLAccepts(t *testing.T) {
	address := openssl35.serve(t, "P-521", "X448", "P-256", "frodo976shake", hybrid).address
	found := strings.Fields(must(latkex.run("", "tls", "probe", address)))
	if want := []string{"secp256r1", "secp521r1", "X448", "frodo976shake", hybrid}; !slices.Equal(found, want) {
		t.Fatalf("found %v, not %v", found, want)
	}
}

func certificate() tls.Certificate {
	return must(tls.LoadX509KeyPair(filepath.Join(home, "cert.pem"), filepath.Join(home, "key.pem")))
}

// goFetch gets a page on a connection of its own, over X25519MLKEM768.
func goFetch(address, path string) ([]byte, error) {
	transport := &http.Transport{TLSClientConfig: goConfig(), DisableKeepAlives: true}
	response, err := (&http.Client{Transport: transport, Timeout: patience}).Get("https://" + address + path)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.TLS.CurveID != tls.X25519MLKEM768 {
		return nil, fmt.Errorf("got %s over %v", response.Status, response.TLS.CurveID)
	}
	return io.ReadAll(response.Body)
}

func listen(t *testing.T) net.Listener {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { listener.Close() })
	return listener
}
