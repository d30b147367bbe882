#include <iostream>
#include <vector>

long long total(std::vector<int> a);

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& x : a) std::cin >> x;
    std::cout << total(a) << '\n';
}
