import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rdfhdt.hdt.enums.RDFNotation;
import org.rdfhdt.hdt.hdt.HDT;
import org.rdfhdt.hdt.hdt.HDTManager;
import org.rdfhdt.hdt.options.ControlInformation;
import org.rdfhdt.hdt.options.HDTSpecification;
import org.rdfhdt.hdt.triples.IteratorTripleString;
import org.rdfhdt.hdt.triples.TripleString;
import org.rdfhdt.hdt.triples.TriplesPrivate;

/**
 * hdt-java as a program: `build IN.nt OUT.hdt`, or `search FILE PATTERNS`, in the forms that
 * ../hdt-crate/src/main.rs describes.
 */
public class HdtJava {
  public static void main(String[] args) throws Exception {
    if (args[0].equals("build")) {
      HDTSpecification options = new HDTSpecification();
      // The faster of its two parsers for N-Triples.
      options.set("parser.ntSimpleParser", "true");
      HDTManager.generateHDT(args[1], "urn:peer", RDFNotation.NTRIPLES, options, null).saveToHDT(args[2], null);
      return;
    }
    // Loading checks every checksum, where mapping would not.
    HDT hdt = HDTManager.loadHDT(args[1], null);
    // Its own way to open an index would quietly build another if this one were unsound.
    try (InputStream index = new BufferedInputStream(new FileInputStream(args[1] + ".index.v1-1"))) {
      ControlInformation control = new ControlInformation();
      control.load(index);
      ((TriplesPrivate) hdt.getTriples()).loadIndex(index, control, null);
    }
    PrintStream output = new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
    String[] terms = Files.readString(Path.of(args[2])).split("\0", -1);
    for (int at = 0; at + 2 < terms.length; at += 3) {
      IteratorTripleString found = hdt.search(terms[at], terms[at + 1], terms[at + 2]);
      while (found.hasNext()) {
        TripleString triple = found.next();
        output.print(triple.getSubject() + "\0" + triple.getPredicate() + "\0" + triple.getObject() + "\0");
      }
      output.print("\n\0");
    }
    output.flush();
  }
}
