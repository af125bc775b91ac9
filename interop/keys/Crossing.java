import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

import org.bouncycastle.crypto.*;
import org.bouncycastle.crypto.generators.FrodoKEMKeyPairGenerator;
import org.bouncycastle.crypto.kems.*;
import org.bouncycastle.crypto.params.*;
import org.bouncycastle.crypto.util.*;
import org.bouncycastle.pqc.crypto.ExchangePair;
import org.bouncycastle.pqc.crypto.newhope.*;
import org.bouncycastle.pqc.crypto.xwing.*;

/** Crosses Bouncy Castle with latkex. Arguments: latkex, newhope-party, an empty folder. */
public class Crossing {
    static final SecureRandom RANDOM = new SecureRandom();
    static final HexFormat HEX = HexFormat.of();
    static final int NEWHOPE_ROUNDS = 20;

    static String latkex;
    static Path folder;

    /** Bouncy Castle's side of a KEM. */
    record Kem(
            String name,
            AsymmetricCipherKeyPairGenerator keys,
            EncapsulatedSecretGenerator sender,
            Function<AsymmetricKeyParameter, EncapsulatedSecretExtractor> receiver) {}

    public static void main(String[] args) throws Exception {
        latkex = args[0];
        folder = Path.of(args[2]);
        for (Kem kem : List.of(
                frodo("frodokem-976-aes", FrodoKEMParameters.frodokem976aes),
                frodo("frodokem-976-shake", FrodoKEMParameters.frodokem976shake),
                frodo("frodokem-1344-aes", FrodoKEMParameters.frodokem1344aes),
                frodo("frodokem-1344-shake", FrodoKEMParameters.frodokem1344shake),
                xWing())) {
            latkex("keygen", kem.name, "--der", "--force", "--out", "key", "--pub", "pub");
            cross(kem);

            AsymmetricCipherKeyPair pair = kem.keys.generateKeyPair();
            write("key", PrivateKeyInfoFactory.createPrivateKeyInfo(pair.getPrivate()).getEncoded());
            write("pub", SubjectPublicKeyInfoFactory.createSubjectPublicKeyInfo(pair.getPublic()).getEncoded());
            cross(kem);
            System.out.println("ok " + kem.name + ": keys and ciphertexts cross both ways");
        }
        for (int round = 0; round < NEWHOPE_ROUNDS; round++) {
            initiateNewHope(new Party(args[1], "respond"));
            answerNewHope(new Party(args[1], "initiate"));
        }
        System.out.println("ok newhope: " + NEWHOPE_ROUNDS + " exchanges in each role");
    }

    static Kem frodo(String name, FrodoKEMParameters parameters) {
        var keys = new FrodoKEMKeyPairGenerator();
        keys.init(new FrodoKEMKeyGenerationParameters(RANDOM, parameters));
        return new Kem(name, keys, new FrodoKEMGenerator(RANDOM),
                key -> new FrodoKEMExtractor((FrodoKEMPrivateKeyParameters) key));
    }

    static Kem xWing() {
        var keys = new XWingKeyPairGenerator();
        keys.init(new XWingKeyGenerationParameters(RANDOM));
        return new Kem("x-wing", keys, new XWingKEMGenerator(RANDOM),
                key -> new XWingKEMExtractor((XWingPrivateKeyParameters) key));
    }

    /** Each side reads the files "key" and "pub", and encapsulates for the other. */
    static void cross(Kem kem) throws Exception {
        latkex("pubkey", "key", "--der", "--force", "--out", "derived");
        same(kem.name + " public key", read("pub"), read("derived"));

        SecretWithEncapsulation sent = kem.sender.generateEncapsulated(PublicKeyFactory.createKey(read("pub")));
        write("ct", sent.getEncapsulation());
        latkex("decap", "key", "--ct", "ct", "--secret", "secret");
        same(kem.name + " secret sent to latkex", sent.getSecret(), read("secret"));

        latkex("encap", "pub", "--ct", "ct", "--secret", "secret");
        byte[] received = kem.receiver.apply(PrivateKeyFactory.createKey(read("key"))).extractSecret(read("ct"));
        same(kem.name + " secret sent by latkex", read("secret"), received);
    }

    static void initiateNewHope(Party peer) throws IOException {
        var keys = new NHKeyPairGenerator();
        keys.init(new KeyGenerationParameters(RANDOM, 1024));
        AsymmetricCipherKeyPair pair = keys.generateKeyPair();
        peer.send(((NHPublicKeyParameters) pair.getPublic()).getPubData());
        var agreement = new NHAgreement();
        agreement.init(pair.getPrivate());
        byte[] key = agreement.calculateAgreement(new NHPublicKeyParameters(peer.receive()));
        same("newhope key, latkex responding", key, peer.receive());
    }

    static void answerNewHope(Party peer) throws IOException {
        ExchangePair answer = new NHExchangePairGenerator(RANDOM)
                .generateExchange(new NHPublicKeyParameters(peer.receive()));
        peer.send(((NHPublicKeyParameters) answer.getPublicKey()).getPubData());
        same("newhope key, latkex initiating", answer.getSharedValue(), peer.receive());
    }

    /** A running newhope-party. */
    static class Party {
        final PrintStream input;
        final BufferedReader output;

        Party(String program, String role) throws IOException {
            Process process = new ProcessBuilder(program, role).redirectError(ProcessBuilder.Redirect.INHERIT).start();
            input = new PrintStream(process.getOutputStream(), true);
            output = process.inputReader();
        }

        void send(byte[] message) {
            input.println(HEX.formatHex(message));
        }

        byte[] receive() throws IOException {
            return HEX.parseHex(output.readLine());
        }
    }

    static void latkex(String... arguments) throws Exception {
        var command = new ArrayList<>(List.of(latkex));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
        String said = new String(process.getInputStream().readAllBytes());
        if (process.waitFor() != 0) {
            throw new AssertionError(command + " failed: " + said);
        }
    }

    static void same(String what, byte[] expected, byte[] actual) {
        if (expected.length == 0 || !Arrays.equals(expected, actual)) {
            throw new AssertionError("the two sides differ on the " + what);
        }
    }

    static byte[] read(String name) throws IOException {
        return Files.readAllBytes(folder.resolve(name));
    }

    static void write(String name, byte[] bytes) throws IOException {
        Files.write(folder.resolve(name), bytes);
    }
}
