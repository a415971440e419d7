package shop;

public class Price {
    public static int discount(int total) {
        if (total >= 100) {
            return 10;
        }
        return 0;
    }

    public static int tax(int total) {
        return total / 5;
    }
}
