package construct

import "github.com/lingflow/lingflow/internal/finding"

// Rules are the rules of this package.
var Rules = []*finding.Rule{
	weakCipher, weakHash, weakKey, fixedIV, weakRandom, hardcodedKey, weakPasswordHash, plaintextPassword,
	tlsVerificationOff, weakTLSVersion, jwtVerificationOff, csrfOff, insecureCookie, scriptReadableCookie, permissiveCORS,
	autoescapeOff, debugMode, secretInLog, secretInResponse, stackTraceInResponse, missingAuthentication, missingOwnershipCheck, teamPrinciple,
	unprotectedCookie, missingRoleCheck, unverifiedIdentity, selfAssignedRole, unrestrictedUpload, errorInResponse, userEnumeration, defaultAccount, exposedInternals,
	anyHost, tokenNeverExpires, passwordInCookie,
}

var (
	weakCipher = &finding.Rule{
		ID: "weak-cipher", Title: "Broken cipher or mode", Severity: finding.High, CWE: []int{327},
		Why: "What it encrypts can be read or altered without the key.",
		Fix: "Use AES-GCM or ChaCha20-Poly1305, and OAEP padding with RSA.",
	}
	weakHash = &finding.Rule{
		ID: "weak-hash", Title: "Broken hash function", Severity: finding.Medium, CWE: []int{328, 327},
		Why: "Two inputs with the same MD5 or SHA-1 digest can be made at will, so the digest proves nothing.",
		Fix: "Use SHA-256 or better, and an HMAC where a secret is involved.",
	}
	weakKey = &finding.Rule{
		ID: "weak-key", Title: "Key too short", Severity: finding.High, CWE: []int{326, 327},
		Why: "A key this short can be recovered by computation.",
		Fix: "Use at least 2048 bits for RSA, DSA and Diffie-Hellman, and a curve of at least 224 bits.",
	}
	fixedIV = &finding.Rule{
		ID: "fixed-iv", Title: "Fixed initialisation vector", Severity: finding.Medium, CWE: []int{329, 327},
		Why: "A repeated IV shows which messages are alike, and in GCM or CTR mode gives away their content.",
		Fix: "Draw a new IV from the secure generator for each message, and store it beside the ciphertext.",
	}
	weakRandom = &finding.Rule{
		ID: "weak-random", Title: "Predictable randomness in a secret", Severity: finding.High, CWE: []int{338, 330},
		Why: "A few outputs of an ordinary generator give away all the others, so the value can be guessed.",
		Fix: "Use secrets (Python), crypto.randomBytes (Node), crypto/rand (Go) or SecureRandom (Java).",
	}
	hardcodedKey = &finding.Rule{
		ID: "hardcoded-key", Title: "Signing or encryption key in source", Severity: finding.High, CWE: []int{321, 798},
		Why: "Whoever can read the code can forge sessions and tokens, or decrypt the data.",
		Fix: "Read the key from the environment or a secret store, fail when it is missing, and replace this one.",
	}
	weakPasswordHash = &finding.Rule{
		ID: "weak-password-hash", Title: "Fast hash on a password", Severity: finding.High, CWE: []int{916, 327, 328},
		Why: "A stolen fast hash, salted or not, can be tested against billions of guesses a second.",
		Fix: "Use scrypt, Argon2, bcrypt or PBKDF2 with a random salt and the recommended cost.",
	}
	plaintextPassword = &finding.Rule{
		ID: "plaintext-password", Title: "Password stored as it was typed", Severity: finding.High, CWE: []int{256, 916, 312, 522},
		Why: "Whoever reads the store has every user's password, here and wherever they reused it.",
		Fix: "Store only a scrypt, Argon2 or bcrypt hash, and check a password with that library's own function.",
	}
	tlsVerificationOff = &finding.Rule{
		ID: "tls-verification-off", Title: "Server's identity is not verified", Severity: finding.High, CWE: []int{295},
		Why: "Anyone on the network can pose as the server, and read or change the traffic.",
		Fix: "Leave verification on, and add a private authority's certificate or the host's key to those trusted.",
	}
	weakTLSVersion = &finding.Rule{
		ID: "weak-tls-version", Title: "Obsolete TLS version", Severity: finding.Medium, CWE: []int{326, 327},
		Why: "SSL and TLS before 1.2 have known attacks.",
		Fix: "Require TLS 1.2 or later, which is the default of current libraries.",
	}
	jwtVerificationOff = &finding.Rule{
		ID: "jwt-verification-off", Title: "Token's signature is not verified", Severity: finding.High, CWE: []int{347, 287},
		Why: "Anyone can write a token that claims to be any user.",
		Fix: "Verify the token with the key and a fixed list of algorithms before reading its claims.",
	}
	csrfOff = &finding.Rule{
		ID: "csrf-off", Title: "CSRF protection is off", Severity: finding.Medium, CWE: []int{352},
		Why: "Another site can make a signed-in user's browser send this request.",
		Fix: "Keep the framework's protection on, and send its token with the request.",
	}
	insecureCookie = &finding.Rule{
		ID: "insecure-cookie", Title: "Cookie without Secure", Severity: finding.Medium, CWE: []int{614},
		Why: "The browser also sends it over plain HTTP, where it can be read.",
		Fix: "Set the Secure flag.",
	}
	scriptReadableCookie = &finding.Rule{
		ID: "script-readable-cookie", Title: "Session cookie without HttpOnly", Severity: finding.Medium, CWE: []int{1004},
		Why: "Any script that gets into the page can steal the session.",
		Fix: "Set the HttpOnly flag.",
	}
	permissiveCORS = &finding.Rule{
		ID: "permissive-cors", Title: "Any origin is allowed", Severity: finding.High, CWE: []int{942},
		Why: "Any site can read the responses; with credentials allowed, it reads them as the signed-in user.",
		Fix: "List the origins that need access.",
	}
	autoescapeOff = &finding.Rule{
		ID: "autoescape-off", Title: "Templates do not escape", Severity: finding.Medium, CWE: []int{79},
		Why: "Any outside text that a page shows can add scripts to it.",
		Fix: "Leave escaping on, and mark only the values that are trusted HTML.",
	}
	debugMode = &finding.Rule{
		ID: "debug-mode", Title: "Debug mode is on", Severity: finding.Medium, CWE: []int{489, 215},
		Why: "Debug pages show source and settings to whoever causes an error, and some run code.",
		Fix: "Read the switch from the environment, with off as the default.",
	}
	secretInLog = &finding.Rule{
		ID: "secret-in-log", Title: "Secret written to a log", Severity: finding.Medium, CWE: []int{532, 200},
		Why: "Logs are kept longer, and read by more people, than secrets should be.",
		Fix: "Log an identifier in its place.",
	}
	secretInResponse = &finding.Rule{
		ID: "secret-in-response", Title: "Server's secret sent to the client", Severity: finding.Medium, CWE: []int{200},
		Why: "Whoever calls this gets the keys that protect every other user.",
		Fix: "Send only the named, harmless fields that the client needs.",
	}
	stackTraceInResponse = &finding.Rule{
		ID: "stack-trace-in-response", Title: "Stack trace sent to the client", Severity: finding.Medium, CWE: []int{209, 200},
		Why: "It shows paths, libraries and often data to whoever causes an error.",
		Fix: "Log the trace, and answer with a plain message and an identifier.",
	}
	missingAuthentication = &finding.Rule{
		ID: "missing-authentication", Title: "Route lacks its siblings' authentication", Severity: finding.Medium, CWE: []int{306, 862},
		Why: "A route that was left out by mistake is open to anyone.",
		Fix: "Guard it as its siblings are, or say in a suppression why it is public.",
	}
	missingOwnershipCheck = &finding.Rule{
		ID: "missing-ownership-check", Title: "Object loaded by id for any user", Severity: finding.Medium, CWE: []int{639, 863, 862},
		Why: "A signed-in user can reach someone else's record by changing the id.",
		Fix: "Filter by the current user as well, or check the owner after loading.",
	}
	unprotectedCookie = &finding.Rule{
		ID: "unprotected-cookie", Title: "Session cookie without Secure or HttpOnly", Severity: finding.Medium, CWE: []int{614, 1004},
		Why: "The browser sends it over plain HTTP, and any script that gets into the page can read it.",
		Fix: "Set the Secure and HttpOnly flags.",
	}
	missingRoleCheck = &finding.Rule{
		ID: "missing-role-check", Title: "Operators' route open to any user", Severity: finding.Medium, CWE: []int{862, 285},
		Why: "Anyone who can sign up can do what only administrators should.",
		Fix: "Demand the role as well as a user, best on the whole router.",
	}
	unverifiedIdentity = &finding.Rule{
		ID: "unverified-identity", Title: "Role or user taken from the request", Severity: finding.Medium, CWE: []int{807, 565, 290, 287},
		Why: "A client sets its own cookies, headers and parameters, so it can claim to be anyone.",
		Fix: "Take the user from a signed session or a verified token, and the role from the user's record.",
	}
	selfAssignedRole = &finding.Rule{
		ID: "self-assigned-role", Title: "Users choose their own role", Severity: finding.Medium, CWE: []int{269, 915},
		Why: "One more field in the request makes its sender an administrator.",
		Fix: "Give new users a fixed role, and change roles only in a route for administrators.",
	}
	unrestrictedUpload = &finding.Rule{
		ID: "unrestricted-upload", Title: "Upload of any type", Severity: finding.Medium, CWE: []int{434},
		Why: "A page or script that is uploaded runs as the site's own when it is served.",
		Fix: "Allow a list of extensions, and store the file under a name of your own.",
	}
	errorInResponse = &finding.Rule{
		ID: "error-in-response", Title: "Exception's text sent to the client", Severity: finding.Medium, CWE: []int{209, 200},
		Why: "An unforeseen error's text shows queries, paths and data, and guides an injection.",
		Fix: "Log the error, and answer with a plain message and an identifier.",
	}
	userEnumeration = &finding.Rule{
		ID: "user-enumeration", Title: "Sign-in tells which accounts exist", Severity: finding.Medium, CWE: []int{204, 203},
		Why: "A list of real accounts is half of what guessing passwords needs.",
		Fix: "Give the same answer for an unknown user and a wrong password.",
	}
	defaultAccount = &finding.Rule{
		ID: "default-account", Title: "Account with a fixed password", Severity: finding.Medium, CWE: []int{798, 259, 1392},
		Why: "Every installation has this account, and whoever reads the code can sign in to it.",
		Fix: "Take the first password from the environment, or draw one at random and show it once.",
	}
	exposedInternals = &finding.Rule{
		ID: "exposed-internals", Title: "Console or listing open to anyone", Severity: finding.Medium, CWE: []int{200, 16},
		Why: "It shows strangers the files, schema or settings that they would otherwise have to guess.",
		Fix: "Switch it off outside development, or put it behind authentication.",
	}
	anyHost = &finding.Rule{
		ID: "any-host", Title: "Any Host header is trusted", Severity: finding.Low, CWE: []int{644, 16},
		Why: "Links that are built from the request's host, such as those that reset a password, can be made to point elsewhere.",
		Fix: "List the site's own host names.",
	}
	tokenNeverExpires = &finding.Rule{
		ID: "token-never-expires", Title: "Token's expiry is not enforced", Severity: finding.Medium, CWE: []int{613},
		Why: "A token that leaks once gives access for ever.",
		Fix: "Issue short-lived tokens, check their expiry, and renew them with a refresh token.",
	}
	passwordInCookie = &finding.Rule{
		ID: "password-in-cookie", Title: "Password kept in a cookie", Severity: finding.Medium, CWE: []int{315, 312, 522},
		Why: "A cookie is stored on disk and sent with every request, and a signed one can still be read.",
		Fix: "Keep only a random session id in the cookie.",
	}
	teamPrinciple = &finding.Rule{
		ID: "team-principle", Title: "Forbidden by the team's constitution", Severity: finding.Medium,
		Why: "The team wrote a principle against this call or import.",
		Fix: "Follow the principle's pattern in .lingflow/constitution.yaml.",
	}
)
