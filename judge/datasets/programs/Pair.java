
// The one class of the library javatuples that MultiPL-E's prompts and tests use.
final class Pair<A, B> implements Comparable<Pair<A, B>>, Iterable<Object> {
    private final A first;
    private final B second;

    Pair(A first, B second) { this.first = first; this.second = second; }
    static <A, B> Pair<A, B> with(A first, B second) { return new Pair<>(first, second); }

    A getValue0() { return first; }
    B getValue1() { return second; }
    Object getValue(int index) { return toList().get(index); }
    int getSize() { return 2; }
    <X> Pair<X, B> setAt0(X value) { return new Pair<>(value, second); }
    <X> Pair<A, X> setAt1(X value) { return new Pair<>(first, value); }
    boolean contains(Object value) { return toList().contains(value); }
    java.util.List<Object> toList() { return java.util.Arrays.asList(first, second); }

    public java.util.Iterator<Object> iterator() { return toList().iterator(); }
    public int hashCode() { return 31 + toList().hashCode(); }
    public String toString() { return toList().toString(); }

    public boolean equals(Object other) {
        return other instanceof Pair && toList().equals(((Pair<?, ?>) other).toList());
    }

    @SuppressWarnings("unchecked")
    public int compareTo(Pair<A, B> other) {
        int order = ((Comparable<A>) first).compareTo(other.first);
        return order != 0 ? order : ((Comparable<B>) second).compareTo(other.second);
    }
}
