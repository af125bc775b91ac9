import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;

import javax.crypto.KEM;

/** Crosses ML-KEM keys with OpenJDK 25. Arguments: latkex, an empty folder. */
public class Jdk {
    static String latkex;
    static Path folder;

    public static void main(String[] args) throws Exception {
        latkex = args[0];
        folder = Path.of(args[1]);
        for (String scheme : new String[] {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"}) {
            latkex("keygen " + scheme + " --force --out seed --pub pub");
            latkex("convert seed --to expanded --der --force --out key");
            cross();

            var pair = KeyPairGenerator.getInstance(scheme).generateKeyPair();
            Files.write(folder.resolve("key"), pair.getPrivate().getEncoded());
            Files.write(folder.resolve("pub"), pair.getPublic().getEncoded());
            cross();
            System.out.println("ok " + scheme + ": our expanded keys and OpenJDK's cross both ways");
        }
    }

    /** Both sides read `key`, and get the secret that latkex sent to `pub`. */
    static void cross() throws Exception {
        latkex("encap pub --ct ct --secret sent");
        latkex("decap key --ct ct --secret received");
        var key = KeyFactory.getInstance("ML-KEM").generatePrivate(new PKCS8EncodedKeySpec(read("key")));
        byte[] theirs = KEM.getInstance("ML-KEM").newDecapsulator(key).decapsulate(read("ct")).getEncoded();
        if (!Arrays.equals(theirs, read("sent")) || !Arrays.equals(theirs, read("received"))) {
            throw new AssertionError("the secrets differ");
        }
    }

    static byte[] read(String name) throws Exception {
        return Files.readAllBytes(folder.resolve(name));
    }

    static void latkex(String line) throws Exception {
        var command = new ProcessBuilder(line.split(" ")).directory(folder.toFile()).inheritIO();
        command.command().addFirst(latkex);
        if (command.start().waitFor() != 0) {
            throw new AssertionError("latkex " + line);
        }
    }
}
