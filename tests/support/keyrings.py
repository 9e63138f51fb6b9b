from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked, PasswordDeleteError


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        super().__init__()
        self.secrets = {}
        self.locked = False

    def _opened(self):
        if self.locked:
            raise KeyringLocked("locked")
        return self.secrets

    def get_password(self, service, username):
        return self._opened().get((service, username))

    def set_password(self, service, username, password):
        self._opened()[service, username] = password

    def delete_password(self, service, username):
        if self._opened().pop((service, username), None) is None:
            raise PasswordDeleteError("not found")
