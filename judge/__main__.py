from judge.cli.main import console

console()
