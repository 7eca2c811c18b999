import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Supplier;

/** For each line "PATTERN,TEXT,REPLACEMENT" in hexadecimal UTF-8, prints what Java's own operations give. */
public class Judge {
  static String decode(String hex) {
    return new String(HexFormat.of().parseHex(hex), StandardCharsets.UTF_8);
  }

  static String answer(Supplier<String> operation) {
    try {
      return HexFormat.of().formatHex(operation.get().getBytes(StandardCharsets.UTF_8));
    } catch (IllegalArgumentException | IndexOutOfBoundsException refused) {
      return "refused";
    } catch (RuntimeException crashed) {
      return "crashed";
    }
  }

  public static void main(String[] arguments) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null;) {
      String[] fields = Arrays.stream(line.split(",", -1)).map(Judge::decode).toArray(String[]::new);
      String pattern = fields[0];
      String text = fields[1];
      System.out.println(answer(() -> String.valueOf(text.matches(pattern))) + ","
          + answer(() -> text.replaceAll(pattern, fields[2])) + ","
          + answer(() -> Arrays.stream(text.split(pattern)).reduce("", (all, part) -> all + part + "/")));
    }
  }
}
