plonky3:
  type: repository
  title: Plonky3, version 0.8.0
  url: https://github.com/Plonky3/Plonky3
zkmcu:
  type: repository
  title: zkmcu, commit 96c9e25
  author: Kamer, Niek
  url: https://github.com/Niek-Kamer/zkmcu
pqm4:
  type: repository
  title: pqm4, commit cc2c1b9
  url: https://github.com/mupq/pqm4
