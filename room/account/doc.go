// Package account tells a server who its players are, with no passwords to keep. Each way of doing so has an Auth
// method, for lobby.Options.Auth.
//
//   - Let anybody play at once, and know them when they come back: [NewGuests].
//   - Trust a login service that issues JSON Web Tokens: [NewIssuer].
//   - Take both: [Any].
package account
