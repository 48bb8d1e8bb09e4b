package text

// MaxRarity is the Rarity of a word that the token vocabulary does not hold.
const MaxRarity = 255

func measure(known *spelling, _ string) { known.rarity = MaxRarity }
