// A FIX 4.4 acceptor on loopback. QuickFIX runs the session and checks each message against its own dictionary;
// a test plays the broker, through lines of JSON on stdin and stdout.
package main

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"flag"
	"fmt"
	"log"
	"math/big"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/quickfixgo/quickfix"
)

var (
	port       = flag.Int("port", 0, "the port to listen on")
	dictionary = flag.String("dictionary", "", "QuickFIX's FIX44.xml")
	password   = flag.String("password", "", "the password that a logon needs")
	useTLS     = flag.Bool("tls", false, "write cert.pem and key.pem, and use them for both ends")
	session    = quickfix.SessionID{BeginString: "FIX.4.4", SenderCompID: "BROKER", TargetCompID: "TRANCHE"}
	output     sync.Mutex
)

func tell(kind string, text string) {
	output.Lock()
	defer output.Unlock()
	check(json.NewEncoder(os.Stdout).Encode(map[string]string{"kind": kind, "text": text}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// bridge is both the application and its log.
type bridge struct{}

func (bridge) OnCreate(quickfix.SessionID)                       {}
func (bridge) OnLogon(quickfix.SessionID)                        { tell("logon", "") }
func (bridge) OnLogout(quickfix.SessionID)                       { tell("logout", "") }
func (bridge) ToAdmin(*quickfix.Message, quickfix.SessionID)     {}
func (bridge) ToApp(*quickfix.Message, quickfix.SessionID) error { return nil }
func (bridge) OnIncoming(bytes []byte)                           { tell("in", string(bytes)) }
func (bridge) OnOutgoing(bytes []byte)                           { tell("out", string(bytes)) }
func (bridge) OnEvent(text string)                               { tell("event", text) }
func (bridge) OnEventf(format string, values ...interface{}) {
	tell("event", fmt.Sprintf(format, values...))
}
func (b bridge) Create() (quickfix.Log, error)                             { return b, nil }
func (b bridge) CreateSessionLog(quickfix.SessionID) (quickfix.Log, error) { return b, nil }

func (bridge) FromAdmin(message *quickfix.Message, _ quickfix.SessionID) quickfix.MessageRejectError {
	given, _ := message.Body.GetString(554)
	if message.IsMsgTypeOf("A") && given != *password {
		return quickfix.RejectLogon{Text: "wrong password " + given}
	}
	return nil
}

func (bridge) FromApp(message *quickfix.Message, _ quickfix.SessionID) quickfix.MessageRejectError {
	if symbol, _ := message.Body.GetString(55); symbol == "UNLISTED" {
		return quickfix.ValueIsIncorrect(55)
	}
	tell("request", message.String())
	return nil
}

func writeCertificate() {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1),
		NotBefore:    time.Now().Add(-time.Hour),
		NotAfter:     time.Now().Add(time.Hour),
		IPAddresses:  []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "test broker"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	check(err)
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	check(err)
	check(os.WriteFile("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	check(os.WriteFile("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}), 0o600))
}

func main() {
	flag.Parse()
	config := fmt.Sprintf("[DEFAULT]\nSocketAcceptHost=127.0.0.1\nSocketAcceptPort=%d\nDataDictionary=%s\n", *port, *dictionary)
	if *useTLS {
		writeCertificate()
		config += "SocketCertificateFile=cert.pem\nSocketPrivateKeyFile=key.pem\nSocketCAFile=cert.pem\n"
	}
	config += "[SESSION]\nBeginString=FIX.4.4\nSenderCompID=BROKER\nTargetCompID=TRANCHE\n"
	settings, err := quickfix.ParseSettings(strings.NewReader(config))
	check(err)
	acceptor, err := quickfix.NewAcceptor(bridge{}, quickfix.NewMemoryStoreFactory(), settings, bridge{})
	check(err)
	check(acceptor.Start())
	tell("listening", "")

	// It ends with its input, and so with the test.
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var fields map[quickfix.Tag]string
		check(json.Unmarshal(lines.Bytes(), &fields))
		message := quickfix.NewMessage()
		message.Header.SetString(35, fields[35])
		delete(fields, 35)
		for tag, value := range fields {
			message.Body.SetString(tag, value)
		}
		check(quickfix.SendToTarget(message, session))
	}
}
