class Solution {
    static long total(int[] a) {
        return java.util.Arrays.stream(a).asLongStream().sum();
    }
}
