// Breadth-first search for the groups; a write pointer in each column for the fall.
#include <array>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

constexpr int ROWS = 12, COLUMNS = 6;
using Field = std::array<std::string, ROWS>;

bool pop_groups(Field& field) {
    bool seen[ROWS][COLUMNS] = {}, popped = false;
    for (int row = 0; row < ROWS; ++row) {
        for (int column = 0; column < COLUMNS; ++column) {
            const char colour = field[row][column];
            if (colour == '.' || seen[row][column]) continue;
            std::vector<std::pair<int, int>> group;
            auto visit = [&](int r, int c) {
                if (r < 0 || r >= ROWS || c < 0 || c >= COLUMNS) return;
                if (seen[r][c] || field[r][c] != colour) return;
                seen[r][c] = true;
                group.emplace_back(r, c);
            };
            visit(row, column);
            for (std::size_t next = 0; next < group.size(); ++next) {
                const auto [r, c] = group[next];
                visit(r - 1, c), visit(r + 1, c), visit(r, c - 1), visit(r, c + 1);
            }
            if (group.size() < 4) continue;
            popped = true;
            for (const auto& [r, c] : group) field[r][c] = '.';
        }
    }
    return popped;
}

void fall(Field& field) {
    for (int column = 0; column < COLUMNS; ++column)
        for (int row = ROWS - 1, lowest = ROWS - 1; row >= 0; --row)
            if (field[row][column] != '.') std::swap(field[row][column], field[lowest--][column]);
}

int main() {
    Field field;
    for (auto& row : field) std::cin >> row;
    int chain = 0;
    for (; pop_groups(field); fall(field)) ++chain;
    std::cout << chain << '\n';
}
