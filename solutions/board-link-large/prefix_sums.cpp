// Prefix sums count the tiles on any segment at once, so a query only tries each middle line.
#include <algorithm>
#include <cstdio>

constexpr int MOST = 200;
int rows, columns, board[MOST][MOST], before[MOST + 1][MOST + 1];

bool linked(int r1, int c1, int r2, int c2) {
    if ((r1 == r2 && c1 == c2) || !board[r1][c1] || board[r1][c1] != board[r2][c2]) return false;
    auto clear = [&](int top, int left, int bottom, int right) {
        if (top > bottom) std::swap(top, bottom);
        if (left > right) std::swap(left, right);
        auto holds = [&](int r, int c) { return top <= r && r <= bottom && left <= c && c <= right; };
        const int tiles = before[bottom + 1][right + 1] - before[top][right + 1] -
                          before[bottom + 1][left] + before[top][left];
        return tiles == holds(r1, c1) + holds(r2, c2);
    };
    for (int r = 0; r < rows; ++r)
        if (clear(r1, c1, r, c1) && clear(r, c1, r, c2) && clear(r, c2, r2, c2)) return true;
    for (int c = 0; c < columns; ++c)
        if (clear(r1, c1, r1, c) && clear(r1, c, r2, c) && clear(r2, c, r2, c2)) return true;
    return false;
}

int main() {
    int queries;
    if (std::scanf("%d %d", &rows, &columns) != 2) return 1;
    for (int r = 0; r < rows; ++r) {
        for (int c = 0; c < columns; ++c) {
            if (std::scanf("%d", &board[r][c]) != 1) return 1;
            before[r + 1][c + 1] = before[r][c + 1] + before[r + 1][c] - before[r][c] + !!board[r][c];
        }
    }
    if (std::scanf("%d", &queries) != 1) return 1;
    for (int r1, c1, r2, c2; queries-- && std::scanf("%d %d %d %d", &r1, &c1, &r2, &c2) == 4;)
        std::puts(linked(r1, c1, r2, c2) ? "YES" : "NO");
}
