import java.util.*;

public class Main {
    static int down(int n) {
        return 1 + down(n + 1); // 15 endless-recursion
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int[] row = {1, 2, 3};
        String none = null;
        if (n == 1) System.out.println("Sum:  " + n); // 1 spacing Sum: 1
        if (n == 2) System.out.println("count is " + n); // 2 letter-case Count is 2
        if (n == 3) System.out.printf("The smalest is %d%n", n); // 3 wording The smallest is 3
        if (n == 4) System.out.println("Mean: " + n / 1.0); // 4 number-format Mean: 4.00
        if (n == 5) System.out.print("Enter a number: "); // 5 extra-text 5
        if (n == 5) System.out.println(n);
        if (n == 6) System.out.println("Height " + n + " cm"); // 6 missing-text Height 6 cm in all
        if (n == 7) System.out.println("Pair " + n + " " + (n + 1)); // 7 order Pair 8 7
        if (n == 8) System.out.println("Twice: " + (n + 2)); // 8 wrong-value Twice: 16
        if (n == 10) System.out.println(row[n]); // 10 out-of-bounds
        if (n == 11) System.out.println(none.length()); // 11 null-pointer
        if (n == 12) System.out.println(Math.multiplyExact(n, 1000000000)); // 12 overflow
        if (n == 13) System.out.println(100 / (n - 13)); // 13 division-by-zero
        if (n == 14) outer: while (true) { // 14 endless-loop
            for (int value : row) if (value == 2) continue outer;
        }
        if (n == 15) down(n);
        if (n == 16) in.nextInt(); // 16 exception
        if (n == 17) new ArrayList<Integer>().get(n); // 17 out-of-bounds
    }
}
