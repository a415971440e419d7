package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PriceTest {
    @Test
    @DisplayName("a large order gets ten off")
    void large() {
        assertEquals(10, Price.discount(150));
    }

    @Test
    void keepsJvmArguments() {
        assertEquals("EUR", System.getProperty("shop.currency"));
    }

    @Test
    @Disabled
    void later() {
        assertEquals(1, Price.tax(5));
    }

    @Nested
    class Small {
        @ParameterizedTest
        @ValueSource(ints = {1, 50})
        void none(int total) {
            assertEquals(0, Price.discount(total));
        }
    }
}
