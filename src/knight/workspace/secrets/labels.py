"""The words that announce a credential, by language. To add a language, add an entry.

Words are in lower case. A label also matches inside a longer word, as in `WLAN-Passwort` or
`dbPassword`, so a stem serves for a word that is inflected.
"""

from typing import NamedTuple


class Labels(NamedTuple):
    """One language's words, each field separated by commas."""

    passwords: str
    """Labels of something that a person chose, and that may look like a word."""
    keys: str = ""
    """Labels of something that a machine made."""
    links: str = ""
    """What stands between a label and its value in a sentence, as "is" does."""
    prose: str = ""
    """Small words which show that what follows a label is a sentence and not a password."""


LANGUAGES = {
    "en": Labels(
        "password,passwd,passphrase,pass phrase,passcode,pwd,credential,creds",
        "secret,token,authorization",
        "is,was,is now,to,be",
        "a,an,the,is,are,in,on,at,of,to,for,from,with,and,or,not,no,my,your,it,see,use,ask,same,"
        "stored,saved,must,should,every,never,always,when,if,only,manager,as,by,via,any,this",
    ),
    "de": Labels(
        "passwort,kennwort,zugangscode,geheimzahl",
        "schlüssel,zugangsdaten",
        "ist,lautet,war,auf",
        "der,die,das,im,ist,und,nicht,siehe,wie,bei,beim,steht,liegt,vergessen,geändert",
    ),
    "es": Labels("contraseña,contrasena,clave", "", "es,era", "el,la,en,de,ver,está,que"),
    "fr": Labels(
        "mot de passe,mdp,code d'accès", "clé,jeton", "est,était", "le,la,dans,de,du,voir,est"
    ),
    "it": Labels("parola d'ordine,codice di accesso", "chiave", "è", "il,nel,di,vedi"),
    "nl": Labels("wachtwoord", "sleutel", "is", "het,de,zie,staat"),
    "pl": Labels("hasło,haslo", "klucz", "to", "w,jest"),
    "pt": Labels("senha,palavra-passe", "chave", "é", "o,no,na,de,está"),
    "sv": Labels("lösenord,passord,adgangskode", "nyckel", "är,er", "i,se,finns"),
    "cs": Labels("heslo", "", "je", "v"),
    "fi": Labels("salasana", "", "on"),
    "id": Labels("kata sandi,kata laluan", "", "adalah", "di"),
    "tr": Labels("şifre,parola", "anahtar"),
    "vi": Labels("mật khẩu", "", "là"),
    "ru": Labels("парол", "ключ,токен", "это", "в,на,не,см"),
    "el": Labels("συνθηματικ,κωδικός,κωδικό πρόσβασης", "κλειδί", "είναι"),
    "hu": Labels("jelszó,jelszav", "kulcs"),
    "he": Labels("סיסמה,סיסמא", "", "היא"),
    "fa": Labels("رمز عبور,گذرواژه"),
    "th": Labels("รหัสผ่าน", "", "คือ"),
    "ar": Labels("كلمة المرور,كلمة السر", "", "هي"),
    "hi": Labels("पासवर्ड"),
    "ja": Labels("パスワード,暗証番号", "キー,トークン", "は"),
    "ko": Labels("비밀번호,비번,패스워드,암호", "토큰", "는,은"),
    "zh": Labels("密码,密碼,口令", "密钥,密鑰,秘钥,令牌", "是,为,為,改成,改为"),
}

SHORT_PASSWORD_LABELS = ("pass", "pw", "psk", "login")
"""These have other meanings, so they count only as whole words, before a telling value."""
SHORT_KEY_LABELS = ("key", "auth", "sig", "salt", "pepper", "seed", "_pat", "hmac", "sessid")
LOGIN_WORDS = (
    *("login", "log in", "logon", "sign in", "username", "useradd", "usermod", "secret", "connect"),
    *(
        "admin",
        "root",
        "wifi",
        "wi-fi",
        "wlan",
        "account ",
        " pass ",
        "pw ",
        "psk",
        "unlock",
        "-user ",
    ),
    *("auth ", "auth(", "bearer", "crypt", "dsn", ".pfx", ".p12", "keystore", "airport", "ssid"),
    *("anmeld", "benutzer", "登录", "账号", "帐号", "логин"),
)
"""These announce no value, but a word that looks like a password is one when it is near them."""
CODE_LABELS = ("pin", "cvv", "cvc", " code")
"""Labels of a number. A code counts only where it opens something, as a door code does."""


def words(field: str) -> tuple[str, ...]:
    """One field's words in all languages."""
    joined = ",".join(getattr(labels, field) for labels in LANGUAGES.values())
    return tuple(dict.fromkeys(filter(None, joined.split(","))))
