// Every link is three segments, some perhaps of no length. Try each line for the middle one.
#include <algorithm>
#include <iostream>

constexpr int SIZE = 10;
int board[SIZE][SIZE];

bool linked(int r1, int c1, int r2, int c2) {
    if ((r1 == r2 && c1 == c2) || !board[r1][c1] || board[r1][c1] != board[r2][c2]) return false;
    auto clear = [&](int ra, int ca, int rb, int cb) {
        for (int r = std::min(ra, rb); r <= std::max(ra, rb); ++r)
            for (int c = std::min(ca, cb); c <= std::max(ca, cb); ++c)
                if (board[r][c] && !(r == r1 && c == c1) && !(r == r2 && c == c2)) return false;
        return true;
    };
    for (int k = 0; k < SIZE; ++k) {
        if (clear(r1, c1, k, c1) && clear(k, c1, k, c2) && clear(k, c2, r2, c2)) return true;
        if (clear(r1, c1, r1, k) && clear(r1, k, r2, k) && clear(r2, k, r2, c2)) return true;
    }
    return false;
}

int main() {
    for (auto& row : board)
        for (int& tile : row) std::cin >> tile;
    int queries;
    std::cin >> queries;
    for (int r1, c1, r2, c2; queries-- && std::cin >> r1 >> c1 >> r2 >> c2;)
        std::cout << (linked(r1, c1, r2, c2) ? "YES\n" : "NO\n");
}
